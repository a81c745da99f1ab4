"""Decide what a report may call best: only that which a 95% interval sets apart from all others.

The candidate with the highest mean is compared with each other one. It is best only if every one of
these comparisons is decided, so more rivals make a false best rarer, and need no correction. The
list of those that it does not beat has no such guarantee: among many equals, chance drops some.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

Label = TypeVar("Label", bound=Hashable)

_ROUNDING = 1e-12  # a difference below this is no difference


@dataclass(frozen=True)
class Mean:
    """A mean with its uncertainty. That of a single value is unknown, and its interval is NaN."""

    value: float
    variance: float = np.nan  # of the mean, not of the values
    freedom: float = np.nan  # the degrees of freedom of that variance

    @classmethod
    def of(cls, values: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Average the values. Those with one label in `groups` count as a single observation."""
        numbers = np.asarray(values, float)
        residuals = numbers - numbers.mean()
        if groups is not None:
            residuals = np.bincount(pd.factorize(np.asarray(groups))[0], residuals)
        if (count := len(residuals)) < 2:
            return cls(numbers.mean())
        variance = count / (count - 1) * np.square(residuals).sum() / len(numbers) ** 2
        return cls(numbers.mean(), variance, count - 1)

    def __neg__(self) -> Self:
        return replace(self, value=-self.value)

    def __sub__(self, other: Self) -> Self:
        """Subtract an independent mean, with Welch's degrees of freedom."""
        variance = self.variance + other.variance
        spread = self.variance**2 / self.freedom + other.variance**2 / other.freedom
        freedom = variance**2 / spread if spread else self.freedom + other.freedom
        return type(self)(self.value - other.value, variance, freedom)

    @property
    def low(self) -> float:
        return self.value - self._margin

    @property
    def high(self) -> float:
        return self.value + self._margin

    @property
    def is_positive(self) -> bool:
        """Whether the whole interval lies above zero."""
        return bool(self.low > _ROUNDING)

    @property
    def is_negative(self) -> bool:
        return bool(self.high < -_ROUNDING)

    @property
    def p_value(self) -> float:
        """The two-sided p-value against a true mean of zero."""
        if self.variance == 0:
            return float(abs(self.value) <= _ROUNDING)
        return float(2 * special.stdtr(self.freedom, -abs(self.value) / np.sqrt(self.variance)))

    @property
    def _margin(self) -> float:
        return float(special.stdtrit(self.freedom, 0.975) * np.sqrt(self.variance))


def leaders(scores: pd.DataFrame, groups: ArrayLike | None = None) -> list[str]:
    """Return the column with the highest mean, and then those that it is not shown to beat.

    Args:
        scores: A row for each problem, and a column for each candidate. Higher is better. Columns
            with a missing value are left out, and the list is empty if none remains.
        groups: Labels the rows. The instances of one function should share a label.
    """
    complete = scores.dropna(axis=1)
    if complete.empty:
        return []
    first, *others = complete.mean().sort_values(ascending=False, kind="stable").index
    codes = None if groups is None else pd.factorize(np.asarray(groups))[0]
    leads = {name: Mean.of(complete[first] - complete[name], codes) for name in others}
    return [first, *(name for name, lead in leads.items() if not lead.is_positive)]


def unpaired_leaders(samples: Mapping[Label, ArrayLike]) -> list[Label]:
    """Do as `leaders` does for independent samples, such as the repetitions of training sets."""
    values = {label: np.asarray(sample, float) for label, sample in samples.items()}
    first, *others = sorted(values, key=lambda label: -values[label].mean())
    leads = {label: difference(values[first], values[label]) for label in others}
    return [first, *(label for label, lead in leads.items() if not lead.is_positive)]


def difference(first: ArrayLike, second: ArrayLike) -> Mean:
    """Subtract the means of two independent samples.

    A sample of one value is taken to vary as much as the values of the other sample do.
    """
    means, counts = (Mean.of(first), Mean.of(second)), (np.size(first), np.size(second))
    if min(counts) > 1:
        return means[0] - means[1]
    larger = means[int(np.argmax(counts))]
    lead = means[0].value - means[1].value
    return Mean(lead, larger.variance * (1 + max(counts)), larger.freedom)
