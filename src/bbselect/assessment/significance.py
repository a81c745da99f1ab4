"""Test whether one optimizer reaches a target sooner than another, when some runs never do."""

import numpy as np
from scipy.stats import mannwhitneyu

from bbselect.arrays import Floats, Ints
from bbselect.assessment.runtimes import Trials


def rank_sum_p_value(first: Trials, second: Trials, target: int) -> float:
    """Return the p-value of a two-sided rank-sum test if `first` ranks better, and otherwise 1.

    As in COCO, runs are compared only as far as the shortest failed run got. Those that reach the
    target by then rank by their runtime; the others follow, by how many targets they have reached.
    """
    times = np.concatenate([first.hitting_times, second.hitting_times])
    evaluations = np.concatenate([first.evaluations, second.evaluations])
    costs = _costs(times[:, : target + 1], evaluations)
    if np.ptp(costs) == 0:
        return 1.0
    ours, theirs = np.split(costs, [len(first.evaluations)])
    test = mannwhitneyu(ours, theirs, method="asymptotic")
    return float(test.pvalue) if test.statistic < len(ours) * len(theirs) / 2 else 1.0


def _costs(times: Floats, evaluations: Ints) -> Floats:
    """Give each run a cost to rank it by, from its hitting times up to the tested target."""
    horizon = np.min(evaluations[np.isinf(times[:, -1])], initial=evaluations.max())
    missed = (times > horizon).sum(axis=1)
    return np.where(missed, horizon + missed, times[:, -1])
