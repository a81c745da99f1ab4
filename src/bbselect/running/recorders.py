"""The measures of a run, kept up as it goes, so that no trajectory is stored."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, lean_kernel, routine
from bbselect.running.targets import FINAL_TARGET, LOG_TARGETS, TARGETS

_LOG_WORST, _LOG_BEST = float(LOG_TARGETS[0]), float(LOG_TARGETS[-1])

Probe = Callable[[Floats], tuple[float, float]]
"""From a point to its precision, which is measured, and the value that the optimizer sees."""


class Progress(NamedTuple):
    """The runs of one optimizer on one problem. The measures are final at every moment."""

    budget: int
    evaluations: Ints  # (runs,)
    precision: Floats  # (runs,) the best value so far
    score: Floats  # (runs,) that value on AOCC's scale, from 0 to 1
    area: Floats  # (runs,) the sum of scores over the budget, if the run improves no more
    targets_hit: Ints  # (runs,)
    hitting_times: Floats  # (runs, 51), inf where the target is not hit

    @property
    def aocc(self) -> Floats:
        return np.minimum(self.area / self.budget, 1.0)


def no_progress(runs: int, budget: int) -> Progress:
    return Progress(
        budget=budget,
        evaluations=np.zeros(runs, np.int64),
        precision=np.full(runs, np.inf),
        score=np.zeros(runs),
        area=np.zeros(runs),
        targets_hit=np.zeros(runs, np.int64),
        hitting_times=np.full((runs, len(TARGETS)), np.inf),
    )


@inline
def record(progress: Progress, run: int, precision: float) -> bool:
    """Count one evaluation, and say whether the run goes on. NaN is never an improvement."""
    progress.evaluations[run] += 1
    if precision < progress.precision[run]:
        _improve(progress, run, precision)
    return progress.evaluations[run] < progress.budget and progress.precision[run] > FINAL_TARGET


@routine
def _improve(progress: Progress, run: int, precision: float) -> None:
    now = progress.evaluations[run]
    log_precision = min(math.log10(max(precision, FINAL_TARGET)), _LOG_WORST)
    score = (_LOG_WORST - log_precision) / (_LOG_WORST - _LOG_BEST)
    progress.area[run] += (score - progress.score[run]) * (progress.budget - now + 1)
    progress.score[run] = score
    progress.precision[run] = precision
    target = progress.targets_hit[run]
    while target < len(TARGETS) and precision <= TARGETS[target]:
        progress.hitting_times[run, target] = now
        target += 1
    progress.targets_hit[run] = target


@lean_kernel
def record_all(progress: Progress, run: int, precisions: Floats) -> None:
    """Count a run's evaluations, in order, until it is over."""
    for precision in precisions:
        if not record(progress, run, precision):
            break
