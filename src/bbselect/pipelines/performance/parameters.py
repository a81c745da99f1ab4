from typing import Annotated, Self

from pydantic import Field, PositiveInt, model_validator

from bbselect.assessment.targets import LARGEST_BUDGET
from bbselect.errors import unknown
from bbselect.optimizers.table import Algorithm, Engine, built_in
from bbselect.pipelines.parameters import Parameters, Seed, SetOf

Share = Annotated[float, Field(ge=0, le=1)]
Runs = Annotated[int, Field(ge=1, le=1000)]
BudgetFactor = Annotated[PositiveInt, Field(le=LARGEST_BUDGET // 40)]


class PerformanceParameters(Parameters):
    algorithms: SetOf[str]
    engine: Engine
    engines: dict[str, Engine] = Field(default_factory=dict)
    runs: Runs
    bbob_runs: Runs
    budget_factor: BudgetFactor
    outlier_level: Share = 0.0
    good_outlier_share: Share = 0.0
    seed: Seed

    def resolve(self) -> list[Algorithm]:
        return [built_in(name, self.engines.get(name, self.engine)) for name in self.algorithms]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        self.resolve()
        for name in self.engines.keys() - self.algorithms:
            raise unknown("algorithm in `engines`", name, self.algorithms)
        return self
