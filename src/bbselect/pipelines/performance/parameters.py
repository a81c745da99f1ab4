from typing import Annotated

from pydantic import Field, PositiveInt

from bbselect.pipelines.parameters import Seed, SetOf
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.problems.instances import MAX_DIMENSION
from bbselect.running.targets import LARGEST_BUDGET

Share = Annotated[float, Field(ge=0, le=1)]
Runs = Annotated[int, Field(ge=1, le=1000)]
BudgetFactor = Annotated[PositiveInt, Field(le=LARGEST_BUDGET // MAX_DIMENSION)]


class PerformanceParameters(AlgorithmParameters):
    algorithms: SetOf[str]
    runs: Runs
    bbob_runs: Runs
    budget_factor: BudgetFactor
    outlier_level: Share = 0.0
    good_outlier_share: Share = 0.0
    seed: Seed
