from collections.abc import Collection
from typing import Literal

from bbselect.errors import InputError, unknown
from bbselect.pipelines.parameters import Parameters, Seed, SetOf
from bbselect.selection.classifier import TieRule

_TOO_DOMINANT = "modcma"


class ModelingParameters(Parameters):
    portfolio: SetOf[str] | None
    ties: TieRule
    sbs: Literal["all_problems", "training_set", "test_set"]
    seed: Seed

    def portfolio_among(self, algorithms: Collection[str]) -> list[str]:
        """The algorithms to select from, given those that were run."""
        portfolio = self.portfolio or [name for name in algorithms if name != _TOO_DOMINANT]
        for name in portfolio:
            if name not in algorithms:
                raise unknown("algorithm in modeling.portfolio", name, algorithms)
        if len(portfolio) < 2:
            raise InputError(
                f"modeling.portfolio needs at least two algorithms to select from, not {portfolio}."
            )
        return sorted(portfolio)
