"""Rank optimizers by a score of each run, and say which differences are more than chance.

Each function weighs the same. With many functions, intervals and tests treat the functions as the
sample, so that they speak of functions like these. A few functions are too small a sample for that.
The runs are the sample then, and the results speak of these functions alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
import pandas as pd
from scipy import stats

from bbselect.arrays import Floats
from bbselect.assessment.leaders import Mean
from bbselect.assessment.significance import (
    SIGNIFICANCE_LEVEL,
    Friedman,
    RankSum,
    holm,
    signed_rank_test,
)

MANY_FUNCTIONS = 10
_FEWEST_FOR_FRIEDMAN = 3  # both functions and optimizers
_DECIMALS = 12  # means that differ only beyond these are tied


def mean_difference(first: Floats, second: Floats, over_functions: bool) -> Mean:
    """Subtract two arrays (functions, runs) that are padded with NaN, function by function."""
    differences = np.nanmean(first, axis=1) - np.nanmean(second, axis=1)
    if over_functions:
        return Mean.of(differences)
    runs = np.concatenate([np.isfinite(it).sum(axis=1) for it in (first, second)])
    variances = np.concatenate([np.nanvar(it, axis=1, ddof=1) for it in (first, second)])
    variances /= runs * len(first) ** 2
    spread = (variances**2 / (runs - 1)).sum()
    freedom = variances.sum() ** 2 / spread if spread else (runs - 1).sum()  # Satterthwaite's
    return Mean(differences.mean(), variances.sum(), freedom)


@dataclass(frozen=True)
class Scores:
    """A score of each run, of which more is better."""

    values: Floats  # (functions, optimizers, runs), padded with NaN
    algorithms: Sequence[str]

    def of(self, algorithm: str) -> Floats:
        return self.values[:, self.algorithms.index(algorithm)]

    def on(self, functions: Sequence[int]) -> "Scores":
        """Keep the functions at these positions."""
        return Scores(self.values[list(functions)], self.algorithms)

    @cached_property
    def over_functions(self) -> bool:
        """Whether the functions are the sample. Single runs leave no other choice."""
        fewest_runs = np.isfinite(self.values).sum(axis=2).min()
        return bool(len(self.values) >= MANY_FUNCTIONS or fewest_runs < 2)

    @cached_property
    def by_function(self) -> pd.DataFrame:
        """The mean scores, as a table of functions by optimizers."""
        means = np.nanmean(self.values, axis=2).round(_DECIMALS)
        return pd.DataFrame(means, columns=list(self.algorithms))

    @cached_property
    def means(self) -> pd.Series:
        """The mean score of each optimizer, from the highest down."""
        return self.by_function.mean().sort_values(ascending=False, kind="stable")

    @cached_property
    def mean_ranks(self) -> pd.Series:
        """Each optimizer's rank on a function, where 1 is best, averaged over the functions."""
        ranks = stats.rankdata(-self.by_function.to_numpy(), axis=1).mean(axis=0)
        return pd.Series(ranks, self.by_function.columns)

    def lead(self, first: str, second: str) -> Mean:
        return mean_difference(self.of(first), self.of(second), self.over_functions)

    @cached_property
    def leaders(self) -> list[str]:
        """The optimizer with the highest mean, and then those that it is not shown to beat."""
        first, *others = self.means.index
        return [first, *(name for name in others if not self.lead(first, name).is_positive)]

    @cached_property
    def friedman(self) -> Friedman | None:
        """Friedman's test, unless there are too few functions or optimizers."""
        is_possible = min(self.by_function.shape) >= _FEWEST_FOR_FRIEDMAN
        return Friedman.of(self.by_function.to_numpy()) if is_possible else None

    def versus(self, focus: str | None = None) -> pd.DataFrame:
        """Set one optimizer against each other one, which is the row's `rival`.

        Without a `focus`, the one with the highest mean is taken. Any pair could then have come up,
        so `p_holm` is corrected for the number of all pairs.
        """
        first = self.means.index[0] if focus is None else focus
        rivals = [name for name in self.means.index if name != first]
        theirs = self.values[:, [self.algorithms.index(name) for name in rivals]]
        by_function = RankSum.of(self.of(first)[:, None], theirs)
        overall = by_function.stratified()
        p_values, is_ahead = overall.p_value, overall.a12 > 0.5
        if self.over_functions:
            differences = self.by_function[[first]].to_numpy() - self.by_function[rivals].to_numpy()
            tests = map(signed_rank_test, differences.round(_DECIMALS).T)
            p_values, is_ahead = map(np.array, zip(*tests, strict=True))
        is_decided = holm(by_function.p_value) < SIGNIFICANCE_LEVEL
        leads = [self.lead(first, name) for name in rivals]
        return pd.DataFrame(
            {
                "algorithm": first,
                "rival": rivals,
                "lead": [lead.value for lead in leads],
                "lead_low": [lead.low for lead in leads],
                "lead_high": [lead.high for lead in leads],
                "a12": overall.a12,
                "is_ahead": is_ahead,
                "p_value": p_values,
                "p_holm": holm(p_values, comb(len(self.algorithms), 2) if focus is None else None),
                "wins": (is_decided & (by_function.a12 > 0.5)).sum(axis=0),
                "ties": (~is_decided).sum(axis=0),
                "losses": (is_decided & (by_function.a12 < 0.5)).sum(axis=0),
            }
        )
