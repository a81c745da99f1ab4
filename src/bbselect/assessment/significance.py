"""Rank tests, and Holm's correction for making many of them.

Samples of different sizes share one array, in which NaN pads the shorter ones.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import special, stats

from bbselect.arrays import Floats

SIGNIFICANCE_LEVEL = 0.05


class RankSum(NamedTuple):
    """The rank-sum test of Mann and Whitney, for any number of pairs of samples at once.

    Attributes:
        a12: The effect size of Vargha and Delaney, which is the chance that a value of the first
            sample exceeds one of the second. A tie counts half.
        variance: The variance of `a12` if both samples have one distribution, given their ties.
        step: The change in `a12` when two values swap places, for the continuity correction.
    """

    a12: Floats
    variance: Floats
    step: Floats

    @classmethod
    def of(cls, first: Floats, second: Floats) -> Self:
        """Compare the samples that lie along the last axis."""
        both = np.concatenate(np.broadcast_arrays(first, second), axis=-1)
        is_value = ~np.isnan(both)
        ranks = stats.rankdata(np.where(is_value, both, np.inf), axis=-1)
        m, n = (half.sum(axis=-1) for half in np.split(is_value, 2, axis=-1))
        deviations = (ranks - (m + n + 1)[..., None] / 2) * is_value
        excess = np.split(deviations, 2, axis=-1)[0].sum(axis=-1)
        spread = np.square(deviations).sum(axis=-1) / ((m + n) * (m + n - 1))
        return cls(0.5 + excess / (m * n), spread / (m * n), 1 / (m * n))

    def stratified(self) -> Self:
        """Join the tests along the first axis into van Elteren's, with equal weights."""
        count = len(self.a12)
        return type(self)(
            self.a12.mean(axis=0),
            self.variance.sum(axis=0) / count**2,
            self.step.min(axis=0) / count,
        )

    @property
    def p_value(self) -> Floats:
        """The two-sided p-value, by the normal approximation."""
        distance = np.maximum(np.abs(self.a12 - 0.5) - self.step / 2, 0)
        deviation = np.sqrt(np.where(self.variance > 0, self.variance, np.inf))
        return 2 * special.ndtr(-distance / deviation)


def signed_rank_test(differences: Floats) -> tuple[float, bool]:
    """Return Wilcoxon's two-sided p-value, and whether the positive differences rank higher.

    Differences of zero are left out.
    """
    nonzero = differences[differences != 0]
    if not len(nonzero):
        return 1.0, False
    # With ties, SciPy's default would go through all signs of a small sample, which takes seconds.
    is_exact = len(set(np.abs(nonzero))) == len(nonzero) <= 50
    test = stats.wilcoxon(nonzero, correction=True, method="exact" if is_exact else "asymptotic")
    return float(test.pvalue), bool(stats.rankdata(np.abs(nonzero)) @ np.sign(nonzero) > 0)


def holm(p_values: Floats, tests: int | None = None) -> Floats:
    """Correct the p-values along the first axis by Holm's method.

    They may be only some of a family of `tests`. The others are then taken to be larger.
    """
    order = np.argsort(p_values, axis=0)
    factors = (tests or len(p_values)) - np.arange(len(p_values))
    scaled = (np.take_along_axis(p_values, order, axis=0).T * factors).T
    corrected = np.minimum(np.maximum.accumulate(scaled, axis=0), 1)
    return np.take_along_axis(corrected, np.argsort(order, axis=0), axis=0)


class Friedman(NamedTuple):
    """Friedman's test of whether all optimizers rank alike over the functions.

    Two mean ranks differ by Nemenyi's test if they are more than `critical_difference` apart.
    """

    statistic: float
    p_value: float
    critical_difference: float

    @classmethod
    def of(cls, scores: Floats) -> Self:
        """Test an array (functions, optimizers) with at least three optimizers."""
        functions, optimizers = scores.shape
        quantile = stats.studentized_range.ppf(1 - SIGNIFICANCE_LEVEL, optimizers, np.inf)
        difference = float(quantile * np.sqrt(optimizers * (optimizers + 1) / (12 * functions)))
        if not np.ptp(scores, axis=1).any():
            return cls(0.0, 1.0, difference)
        test = stats.friedmanchisquare(*scores.T)
        return cls(float(test.statistic), float(test.pvalue), difference)


def runtime_p_values(times: Floats, evaluations: Floats, first: int) -> Floats:
    """Test whether one optimizer reaches a target sooner than each other, when some runs never do.

    As in COCO, two optimizers' runs are compared only as far as their shortest failed run got.
    Those that reach the target by then rank by their runtime; the others follow, by how many
    targets they have reached.

    Args:
        times: The hitting times (optimizers, runs, targets), which end with the tested target.
        evaluations: The length (optimizers, runs) of each run.
        first: The optimizer that is tested.

    Returns:
        The two-sided p-value against each optimizer that ranks worse, and otherwise 1.
    """
    shortest = np.where(np.isinf(times[..., -1]), evaluations, np.nanmax(evaluations)).min(axis=1)
    horizon = np.minimum(shortest, shortest[first])[:, None]

    def costs(times: Floats) -> Floats:
        missed = (times > horizon[..., None]).sum(axis=-1)
        return np.where(missed, horizon + missed, times[..., -1])

    test = RankSum.of(costs(times[first]), costs(times))
    return np.where(test.a12 < 0.5, test.p_value, 1.0)
