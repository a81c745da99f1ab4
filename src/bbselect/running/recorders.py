"""Recorders keep what is wanted of the runs: hitting times, the best point, or the history."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import lean_kernel
from bbselect.running.targets import FINAL_TARGET, LOG_TARGETS, TARGETS

_LOG_WORST, _LOG_BEST = float(LOG_TARGETS[0]), float(LOG_TARGETS[-1])


class Evaluations(NamedTuple):
    """Evaluations of several runs. Those of one run are in the order in which they were made."""

    runs: Ints  # (n,) the run that each evaluation belongs to
    numbers: Ints  # (n,) counted from 1 within the run
    values: Floats  # (n,)
    points: Floats  # (n, d), or no columns unless a recorder needs them


class Recorder(Protocol):
    """Receives evaluations in batches. They include every one that improves a run's best value."""

    needs_points: bool = False
    needs_every_evaluation: bool = False

    def record(self, evaluations: Evaluations) -> None:
        """Take in a batch. Its arrays are reused afterwards, so copy what you keep."""


class HittingTimes(Recorder):
    """Records when each run first reached each precision target, and its AOCC."""

    def __init__(
        self, runs: int, budget: int, least_value: float = 0.0, targets: Floats = TARGETS
    ) -> None:
        self._budget, self._least_value = int(budget), float(least_value)
        self._targets = np.ascontiguousarray(targets)
        self.precision = np.full(runs, np.inf)  # the best value so far, less the least value
        self.times = np.full((runs, len(targets)), np.inf)
        # The precision on AOCC's scale, and its sum over the budget if the run improves no more.
        self._score, self._area = np.zeros((2, runs))
        self._targets_hit = np.zeros(runs, np.int64)

    @property
    def aocc(self) -> Floats:
        return np.minimum(self._area / self._budget, 1.0)

    def record(self, evaluations: Evaluations) -> None:
        precisions = evaluations.values - self._least_value
        state = self.precision, self._score, self._area, self._targets_hit, self.times
        runs, numbers = evaluations.runs, evaluations.numbers
        _score_improvements(runs, numbers, precisions, self._budget, self._targets, *state)


def hitting_times_of(precisions: Floats) -> HittingTimes:
    """Return the hitting times of runs, given all their precisions as an array (runs, budget)."""
    hits, (runs, numbers) = HittingTimes(*precisions.shape), np.indices(precisions.shape)
    hits.record(
        Evaluations(runs.ravel(), numbers.ravel() + 1, precisions.ravel(), np.empty((0, 0)))
    )
    return hits


@lean_kernel
def _score_improvements(
    runs: Ints,
    numbers: Ints,
    precisions: Floats,
    budget: int,
    targets: Floats,
    best: Floats,
    scores: Floats,
    areas: Floats,
    targets_hit: Ints,
    times: Floats,
) -> None:
    for entry, run in enumerate(runs):
        precision, now = precisions[entry], numbers[entry]
        if not -math.inf < precision < best[run]:
            continue
        log_precision = min(math.log10(max(precision, FINAL_TARGET)), _LOG_WORST)
        score = (_LOG_WORST - log_precision) / (_LOG_WORST - _LOG_BEST)
        areas[run] += (score - scores[run]) * (budget - now + 1)
        scores[run], best[run] = score, precision
        while targets_hit[run] < len(targets) and precision <= targets[targets_hit[run]]:
            times[run, targets_hit[run]] = now
            targets_hit[run] += 1


class BestPoint(Recorder):
    """Records each run's best value and point. They stay inf and NaN if every point fails."""

    needs_points = True

    def __init__(self, runs: int, dimension: int) -> None:
        self.values, self.points = np.full(runs, np.inf), np.full((runs, dimension), np.nan)

    def record(self, evaluations: Evaluations) -> None:
        _keep_best(evaluations, self.values, self.points)


@lean_kernel
def _keep_best(evaluations: Evaluations, values: Floats, points: Floats) -> None:
    for entry, run in enumerate(evaluations.runs):
        if -math.inf < evaluations.values[entry] < values[run]:
            values[run] = evaluations.values[entry]
            for j in range(points.shape[1]):
                points[run, j] = evaluations.points[entry, j]


class History(Recorder):
    """Records the improvements of all runs or, if asked, every evaluation and every point."""

    def __init__(self, every_evaluation: bool = False, points: bool = False) -> None:
        self.needs_every_evaluation, self.needs_points = every_evaluation, points
        self._parts: list[Evaluations] = []

    def record(self, evaluations: Evaluations) -> None:
        points = evaluations.points if self.needs_points else evaluations.points[:, :0]
        self._parts.append(Evaluations._make(map(np.copy, evaluations._replace(points=points))))

    @property
    def evaluations(self) -> Evaluations:
        """All recorded evaluations, sorted by run."""
        whole = Evaluations(*map(np.concatenate, zip(*self._parts, strict=True)))
        order = np.argsort(whole.runs, kind="stable")
        return Evaluations._make(part[order] for part in whole)
