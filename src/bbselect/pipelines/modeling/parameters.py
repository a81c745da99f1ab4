from collections.abc import Collection
from typing import Any, Self

from pydantic import Field, JsonValue, model_validator

from bbselect.errors import InputError, unknown
from bbselect.pipelines.parameters import Parameters, Seed, SetOf
from bbselect.selection.classifier import TieRule
from bbselect.selection.estimators import new_estimator
from bbselect.selection.feature_sources import Source
from bbselect.selection.selectors import CLASSIFIER, REGRESSION
from bbselect.selection.set_tests import SbsRule

_TOO_DOMINANT = "modcma"  # the paper leaves it out, because it wins on most problems


class ModelingParameters(Parameters):
    selector: str = CLASSIFIER
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    features: Source
    portfolio: SetOf[str] | None
    ties: TieRule
    sbs: SbsRule
    seed: Seed

    @model_validator(mode="before")
    @classmethod
    def _defaults_follow_the_selector(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        is_papers = given.get("selector", CLASSIFIER) == CLASSIFIER
        features, sbs = ("ela", "all_problems") if is_papers else ("black_box", "training_set")
        return given | {
            "features": given.get("features") or features,
            "sbs": given.get("sbs") or sbs,
        }

    @model_validator(mode="after")
    def _selector_can_be_built(self) -> Self:
        if self.selector not in (CLASSIFIER, REGRESSION):
            new_estimator(self.selector, self.settings, self.seed)
        elif self.settings:
            raise ValueError(f"the selector `{self.selector}` takes no settings")
        return self

    def portfolio_among(self, algorithms: Collection[str]) -> list[str]:
        """Return the optimizers to select from, given those that were run."""
        portfolio = self.portfolio or [name for name in algorithms if name != _TOO_DOMINANT]
        for name in portfolio:
            if name not in algorithms:
                raise unknown("algorithm in modeling.portfolio", name, algorithms)
        if len(portfolio) < 2:
            raise InputError(
                f"modeling.portfolio needs at least two algorithms to select from, not {portfolio}."
            )
        return sorted(portfolio)
