"""How many times fewer evaluations one optimizer needs than another, with an interval."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from bbselect.arrays import Bools, Floats
from bbselect.assessment.leaders import Mean
from bbselect.assessment.runtimes import Trials
from bbselect.assessment.scores import mean_difference


class Speedup(NamedTuple):
    """The second optimizer's ERT divided by the first's, with its 95% interval.

    It is a geometric mean over the targets that both reach, in which each function weighs the same.
    It is NaN if there are none. The last three fields are shares of all functions and targets.
    """

    speedup: float
    speedup_low: float
    speedup_high: float
    reached_by_both: float
    reached_by_algorithm_only: float
    reached_by_rival_only: float

    @classmethod
    def of(cls, first: Sequence[Trials], second: Sequence[Trials], over_functions: bool) -> Self:
        """Compare two optimizers, given the runs of each on every function."""
        ours, theirs = (
            np.concatenate([it.expected_runtimes() for it in side]) for side in (first, second)
        )
        we_reach, they_reach = np.isfinite(ours), np.isfinite(theirs)
        counts = comparable_targets(ours, theirs)
        ratio = Mean(np.nan)
        if counts.any():
            logs = _log_runtimes(second, counts), _log_runtimes(first, counts)
            ratio = mean_difference(*logs, over_functions)
        shares = we_reach & they_reach, we_reach & ~they_reach, ~we_reach & they_reach
        return cls(*np.exp([ratio.value, ratio.low, ratio.high]), *np.mean(shares, axis=(1, 2)))


def comparable_targets(first: Floats, second: Floats) -> Bools:
    """Mark the targets that both reach, given their ERTs, but not with their very first point."""
    slower = np.maximum(first, second)
    return np.isfinite(slower) & (slower > 1)


def ert_ratio(erts: Floats, reference: Floats) -> float:
    """Return the mean ratio of two arrays of ERTs (functions, targets), as `Speedup` averages."""
    counts = comparable_targets(erts, reference)
    logs = [
        np.log(ours[chosen] / theirs[chosen]).mean()
        for ours, theirs, chosen in zip(erts, reference, counts, strict=True)
        if chosen.any()
    ]
    return float(np.exp(np.mean(logs))) if logs else np.nan


def _log_runtimes(by_function: Sequence[Trials], counts: Bools) -> Floats:
    """Give each run a value, as an array (functions, runs). Their mean is the mean log ERT.

    An ERT belongs to all runs together. So each run gets the log ERT plus its own effect on it, and
    the spread of these values gives the error of the mean.
    """
    longest = max(len(trials.evaluations) for trials in by_function)
    values = np.full((len(counts), longest), np.nan)
    for row, trials, chosen in zip(values, by_function, counts, strict=True):
        if chosen.any():
            spent, success = trials.spent()[:, chosen], np.isfinite(trials.hitting_times[:, chosen])
            row[: len(spent)] = _pseudo_values(spent, success).mean(axis=1)
    return values[counts.any(axis=1)]


def _pseudo_values(spent: Floats, success: Bools) -> Floats:
    """Return the log ERT plus each run's effect on it, as an array (runs, targets).

    The effect through the evaluations is the jackknife's. That through the successes is taken to
    first order, because leaving out the only success would make it infinite.
    """
    runs, total = len(spent), spent.sum(axis=0)
    effects = success / -success.mean(axis=0)
    if runs > 1:
        effects -= (runs - 1) * np.log1p(-spent / total)
    return np.log(total / success.sum(axis=0)) + effects - effects.mean(axis=0)
