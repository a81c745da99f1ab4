from typing import Any, Self

from pydantic import Field, PositiveInt, model_validator

from bbselect.errors import unknown
from bbselect.optimizers.registry import BUILT_IN
from bbselect.pipelines.generation import MixtureParameters
from bbselect.pipelines.parameters import BudgetFactor, Dimension, Parameters, Runs, Seed, SetOf


class ValidationParameters(Parameters):
    problems: MixtureParameters
    function_dimensions: SetOf[Dimension]
    feature_problems: PositiveInt
    points_factor: int = Field(ge=10)
    algorithms: SetOf[str]
    library_runs: Runs
    compiled_runs: Runs
    budget_factor: BudgetFactor
    cobyla_python: str | None
    detuned: dict[str, dict[str, Any]]
    seed: Seed

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for name in (*self.algorithms, *self.detuned):
            if name not in BUILT_IN:
                raise unknown("algorithm", name, BUILT_IN)
        return self
