"""Split a table of runs into comparisons: by suite, dimension and outlier level."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

import pandas as pd

from bbselect.assessment.comparison import Comparison, Options
from bbselect.assessment.virtual_bests import split_off_virtual_bests
from bbselect.errors import InputError, unknown

MOST_SHOWN = 12  # optimizers in a figure, or in a table that has a column for each


@dataclass(frozen=True)
class SuiteResults:
    """All runs on one suite, and its virtual bests. Loaded runs have no outlier level."""

    name: str
    runs: pd.DataFrame
    virtual_bests: pd.DataFrame
    options: Options

    @cached_property
    def levels(self) -> list[float]:
        return sorted(self.runs["outlier_level"].dropna().unique())

    @cached_property
    def by_dimension(self) -> dict[int, Comparison]:
        """Compare the loaded runs, and our own at the lowest outlier level."""
        runs = self.runs[~(self.runs["outlier_level"] > min(self.levels, default=0))]
        bests = self.virtual_bests
        return {
            int(d): Comparison(rows, self.name, self.options, bests[bests["dimension"] == d])
            for d, rows in runs.groupby("dimension")
        }

    @property
    def comparisons(self) -> list[Comparison]:
        """Those of `by_dimension` in which all optimizers share a function."""
        return [it for it in self.by_dimension.values() if it.functions]

    @cached_property
    def by_level(self) -> dict[int, dict[float, Comparison]]:
        """Compare our own runs by AOCC, in each dimension that has several outlier levels."""
        options = replace(self.options, measure="aocc")
        found: dict[int, dict[float, Comparison]] = {}
        if len(self.levels) > 1:
            for (d, level), rows in self.runs.groupby(["dimension", "outlier_level"]):
                if (comparison := Comparison(rows, self.name, options)).functions:
                    found.setdefault(int(d), {})[level] = comparison
        return {d: levels for d, levels in found.items() if len(levels) > 1}

    @cached_property
    def shown(self) -> list[str]:
        """The optimizers that figures show: the chosen one, and the first of each ranking.

        The rankings are those of each dimension, at the lowest and at the highest outlier level.
        """
        disturbed = [levels[max(levels)] for levels in self.by_level.values()]
        rankings = [it.scores.means.index for it in (*self.comparisons, *disturbed)]
        names = [it.focus for it in self.comparisons]
        names += [name for place in zip_longest(*rankings) for name in place]
        return sorted([name for name in dict.fromkeys(names) if name is not None][:MOST_SHOWN])

    def shown_in(self, comparison: Comparison) -> list[str]:
        return [name for name in self.shown if name in comparison.algorithms]


def check_focus(focus: str | None, names: set[str]) -> None:
    if focus is not None and focus not in names:
        raise unknown("optimizer to focus on", focus, sorted(names))


def suite_results(
    runs: pd.DataFrame, options: Options, virtual_bests: pd.DataFrame | None = None
) -> list[SuiteResults]:
    """Split a table such as `benchmark_runs`. Virtual bests in it join the given ones."""
    runs, bests = split_off_virtual_bests(runs, virtual_bests)
    if runs.empty:
        raise InputError("These results hold only virtual bests. Add an optimizer to compare.")
    check_focus(options.focus, set(runs["algorithm"].unique()))
    return [
        SuiteResults(suite, rows, bests[bests["suite"] == suite], options)
        for suite, rows in runs.groupby("suite")
    ]
