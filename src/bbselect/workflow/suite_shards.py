"""Plan the two steps that come before any run on a suite.

The first lists the suite's problems, which for a user's suite means running their code. The second
searches for the least values that the suite does not state.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from bbselect.optimizers.registry import built_in
from bbselect.problems.outliers import NO_OUTLIERS
from bbselect.problems.suites.choice import choose
from bbselect.problems.suites.suite import Suite, SuiteProblem
from bbselect.running.suite_table import list_problems, suite_problems
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard

# One optimizer of each kind. The search is the same whichever optimizers a study compares, so
# adding one to the study changes no other result.
_SEARCHERS = ("modcma", "modde-lshade", "MultiBFGS")
_SEARCH_RUNS = 4
_SEARCH_SEED = -1  # no study has this seed, so none repeats the search's runs


@dataclass(frozen=True)
class SuitePart:
    """Says which problems of a suite are wanted. None stands for the suite's default."""

    suite: Suite
    dimensions: Sequence[int]
    functions: Sequence[int | str] | None
    instances: Sequence[int] | None
    search_factor: int  # the evaluations per dimension of one run of the search

    def chosen(self) -> list[SuiteProblem]:
        """Return the wanted problems. For a user's suite, this would run their code."""
        return choose(self.suite, self.dimensions, self.functions, self.instances)

    @property
    def listing(self) -> Shard:
        job = partial(list_problems, self.suite, self.dimensions, self.functions, self.instances)
        return Shard(f"The suite {self.suite.name}", job, owner=self.suite.owner)


def search_shards(listed: pd.DataFrame, parts: Iterable[SuitePart]) -> list[Shard]:
    """Plan long runs on those listed problems that have no least value."""
    if listed.empty:
        return []
    budget_factors = {part.suite.name: part.search_factor for part in parts}
    return [
        shard
        for (suite, _), rows in listed[listed["least_value"].isna()].groupby(["suite", "dimension"])
        for name in _SEARCHERS
        for shard in run_shards(
            suite_problems(rows),
            built_in(name, "compiled"),
            *(_SEARCH_RUNS, budget_factors[suite], _SEARCH_SEED, NO_OUTLIERS),
            keeps_best=True,
        )
    ]
