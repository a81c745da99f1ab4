from collections.abc import Collection
from typing import Annotated, Any, Self, get_args

import pandas as pd
from pydantic import Field, JsonValue, PositiveInt, field_validator, model_validator

from bbselect.errors import InputError, unknown
from bbselect.pipelines.parameters import Parameters, Seed, SetOf
from bbselect.problems.table import IMPORTED, KEY
from bbselect.running.own_code import OwnCode, is_reference
from bbselect.selection.classifier import TieRule
from bbselect.selection.feature_sources import Source
from bbselect.selection.portfolios.tables import (
    FEW_OPTIMIZERS,
    LARGEST_SIZE,
    USUAL_SIZE,
    best_over_dimensions,
)
from bbselect.selection.selectors import CLASSIFIER, check_selector
from bbselect.selection.set_tests import SbsRule

_TOO_DOMINANT = "modcma"  # the paper leaves it out, because it wins on most problems


class TrainingSet(Parameters):
    method: str
    size: PositiveInt
    repetition: PositiveInt = 1


class ExplainParameters(Parameters):
    problems: SetOf[str] | None = None
    trained_on: TrainingSet | None = None

    @property
    def names(self) -> list[str]:
        return self.problems or []


class ModelingParameters(Parameters):
    selector: str = CLASSIFIER
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    features: str  # a `Source`, functions as `module:function`, or both, with spaces between
    portfolio: SetOf[str] | None
    portfolio_size: Annotated[int, Field(ge=2, le=LARGEST_SIZE)] | None = None
    ties: TieRule
    sbs: SbsRule
    explain: ExplainParameters | None = None
    seed: Seed

    @property
    def source(self) -> Source | None:
        """The built-in features that the selector learns from, if any."""
        return next((name for name in get_args(Source) if name in self.features.split()), None)

    @property
    def own_features(self) -> list[OwnCode]:
        return [OwnCode(name) for name in self.features.split() if is_reference(name)]

    @property
    def own_code(self) -> list[OwnCode]:
        """All code of the user's that the selectors depend on."""
        return self.own_features + [OwnCode(self.selector)] * is_reference(self.selector)

    @field_validator("features", mode="before")
    @classmethod
    def _features_are_known(cls, given: Any) -> str:
        names = list(
            dict.fromkeys(map(str, given if isinstance(given, list) else str(given).split()))
        )
        built_in = [name for name in names if not is_reference(name)]
        for name in set(built_in).difference(get_args(Source)):
            error = unknown("features", name, get_args(Source))
            raise InputError(f"{error} Name a function of your own as module:function.")
        if len(built_in) > 1:
            raise InputError("list one built-in set at most; `both` has `ela` and `black_box`")
        return " ".join(names)

    @field_validator("explain", mode="before")
    @classmethod
    def _true_is_enough(cls, given: Any) -> Any:
        return ({} if given else None) if isinstance(given, bool) else given

    @model_validator(mode="before")
    @classmethod
    def _defaults_follow_the_selector(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        is_papers = given.get("selector", CLASSIFIER) == CLASSIFIER
        return given | {
            "features": given.get("features") or ("ela" if is_papers else "black_box"),
            "sbs": given.get("sbs") or "all_problems",
        }

    @model_validator(mode="after")
    def _selector_can_be_built(self) -> Self:
        check_selector(self.selector, self.settings, self.seed)
        return self

    @model_validator(mode="after")
    def _portfolio_is_given_once(self) -> Self:
        if self.portfolio and self.portfolio_size:
            raise ValueError("give `portfolio` or `portfolio_size`, not both")
        return self

    def search_candidates(self, performance: pd.DataFrame) -> list[str]:
        """Return the optimizers among which the portfolio is searched, or none without a search.

        There is a search if the portfolio's size is given, or if a study ran many optimizers.
        """
        is_imported = "engine" in performance and (performance["engine"] == IMPORTED).all()
        are_many = performance["algorithm"].nunique() > FEW_OPTIMIZERS and not is_imported
        if self.portfolio or not (self.portfolio_size or are_many):
            return []
        counts = performance.groupby("algorithm")["aocc"].count()
        complete = list(counts.index[counts == len(performance[KEY].drop_duplicates())])
        if self.portfolio_size and len(complete) < self.portfolio_size:
            raise InputError(
                f"modeling.portfolio_size is {self.portfolio_size}, but only {len(complete)} "
                "optimizers have a result on every problem."
            )
        return complete if len(complete) > 1 else []

    def searched_portfolio(self, performance: pd.DataFrame, problems: pd.DataFrame) -> list[str]:
        """Return the best portfolio on these problems, or no optimizer if there is no search.

        A selector that chooses among this portfolio must not be tested on these problems.
        """
        if not (candidates := self.search_candidates(performance)):
            return []
        results = performance[performance["algorithm"].isin(candidates)].merge(problems[KEY])
        return best_over_dimensions(results, self.portfolio_size or USUAL_SIZE)

    def for_selectors(self, names: Collection[str] | None) -> list[Self]:
        """Return the parameters of each named selector. Any but this one has its own defaults."""
        shared = self.model_dump(include={"portfolio", "ties", "seed"})
        return [
            self if name == self.selector else self.model_validate(shared | {"selector": name})
            for name in names or [self.selector]
        ]

    def portfolio_among(self, algorithms: Collection[str]) -> list[str]:
        """Return the optimizers to select from without a search, given those that were run."""
        if self.portfolio_size:
            if self.portfolio_size > len(algorithms):
                raise InputError(
                    f"modeling.portfolio_size is {self.portfolio_size}, but only "
                    f"{len(algorithms)} optimizers run."
                )
            return sorted(algorithms)
        portfolio = self.portfolio or [name for name in algorithms if name != _TOO_DOMINANT]
        for name in portfolio:
            if name not in algorithms:
                raise unknown("algorithm in modeling.portfolio", name, algorithms)
        if len(portfolio) < 2:
            raise InputError(
                f"modeling.portfolio needs at least two algorithms to select from, not {portfolio}."
            )
        return sorted(portfolio)
