"""The comparison of the optimizers that the whole report shares, so that it has one SBS."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bbselect.assessment.leaders import Mean, leaders
from bbselect.problems.table import KEY
from bbselect.reports.study import views
from bbselect.reports.study.shortlist import EVERYONE, Shortlist
from bbselect.selection.scoring import single_best


@dataclass(frozen=True)
class Standings:
    """The optimizers of one dimension, on the problems that all of them ran on.

    Attributes:
        scores: Has a row for each problem and a column for each optimizer, the highest mean first.
        traits: Describes the same problems, as `views.traits` does.
        families: Labels every problem with a result. The instances of a function share a label.
        portfolio: The optimizers that the selectors choose from.
        portfolio_sbs: The SBS among those, as the selectors are scored against it.
        unfinished: The optimizers that take no part, because they ran on only some problems.
    """

    dimension: int
    measure: str
    scores: pd.DataFrame
    traits: pd.DataFrame
    families: pd.Series
    portfolio: list[str]
    portfolio_sbs: str
    unfinished: list[str]

    @property
    def sbs(self) -> str:
        return self.scores.columns[0]

    @cached_property
    def leaders(self) -> list[str]:
        """The SBS, and the optimizers that it is not shown to beat."""
        return leaders(self.scores, self.families[self.scores.index])

    @property
    def gap(self) -> float:
        return (self.scores.max(axis=1) - self.scores[self.sbs]).mean()

    @property
    def portfolio_gap(self) -> float:
        return (self.scores[self.portfolio].max(axis=1) - self.scores[self.portfolio_sbs]).mean()

    @property
    def portfolio_ties(self) -> list[str]:
        """The others of the portfolio that its SBS is not shown to beat."""
        leads = self.scores[self.portfolio].rsub(self.scores[self.portfolio_sbs], axis=0)
        others = leads.drop(columns=self.portfolio_sbs)
        return [name for name, lead in others.items() if not self.mean(lead).is_positive]

    def mean(self, values: pd.Series) -> Mean:
        """Average a value over some of the problems. A function's instances count as one."""
        return Mean.of(values, self.families[values.index])


def rank_optimizers(
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    portfolio_aocc: pd.DataFrame,
    shortlist: Shortlist = EVERYONE,
) -> dict[int, Standings]:
    """Return the standings of each dimension in which a problem has all results that they need."""
    portfolio = [shortlist.name(name) for name in portfolio_aocc.columns.drop(KEY)]
    standings = {}
    for dimension, aocc in views.aocc_tables(shortlist.renamed(performance)):
        scores = aocc.reindex(columns=aocc.dropna(axis=1).columns.union(portfolio)).dropna()
        if scores.empty:
            continue
        standings[dimension] = Standings(
            dimension,
            views.measure(performance),
            scores[scores.mean().sort_values(ascending=False, kind="stable").index],
            views.traits(problems, dimension).loc[scores.index],
            views.families(problems, dimension)[aocc.index],
            portfolio,
            portfolio[single_best(aocc[portfolio].to_numpy())],
            unfinished=list(aocc.columns.difference(scores.columns)),
        )
    return standings
