"""Count the problems that each optimizer wins."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bbselect.reports.study.problem_groups import problem_groups


def winners(scores: pd.DataFrame) -> pd.Series:
    """Name the optimizer with the highest score on each problem, or give NaN where several tie."""
    is_alone = scores.eq(scores.max(axis=1), axis=0).sum(axis=1) == 1
    return scores.idxmax(axis=1).where(is_alone)


@dataclass(frozen=True)
class Wins:
    """The wins among `scores`, which are problems by optimizers. `traits` has the same rows."""

    scores: pd.DataFrame
    traits: pd.DataFrame

    @cached_property
    def winner(self) -> pd.Series:
        return winners(self.scores)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Marks each optimizer's wins. The one with the most comes first."""
        table = pd.DataFrame({name: self.winner == name for name in self.scores})
        return table[table.sum().sort_values(ascending=False, kind="stable").index]

    @cached_property
    def counts(self) -> pd.Series:
        return self.table.sum()

    @cached_property
    def groups(self) -> pd.Series:
        return problem_groups(self.traits)

    @cached_property
    def by_group(self) -> pd.DataFrame:
        """The share of each group's problems that each optimizer wins."""
        return self.table.groupby(self.groups, observed=True).mean()

    @cached_property
    def by_function(self) -> pd.DataFrame:
        """The share of each BBOB function's instances that each optimizer wins."""
        functions = self.traits["function"]
        return self.table.groupby(functions).mean().drop(index=0, errors="ignore")

    def swept_by(self, name: str) -> list[int]:
        """Return the BBOB functions of which this optimizer wins every instance."""
        return list(self.by_function.index[self.by_function[name] == 1])
