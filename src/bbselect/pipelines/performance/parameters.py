from typing import Self

from pydantic import model_validator

from bbselect.pipelines.parameters import BudgetFactor, Runs, Seed, SetOf, Share
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.problems.kinds import CONTINUOUS
from bbselect.problems.outliers import Outliers
from bbselect.running.runs import check_can_run
from bbselect.workflow.table_shards import RunPlan


class PerformanceParameters(AlgorithmParameters):
    algorithms: SetOf[str]
    runs: Runs
    bbob_runs: Runs
    budget_factor: BudgetFactor
    outlier_level: Share = 0.0
    good_outlier_share: Share = 0.0
    seed: Seed

    @property
    def outliers(self) -> Outliers:
        return Outliers(self.outlier_level, self.good_outlier_share)

    @property
    def plan(self) -> RunPlan:
        return RunPlan(
            self.resolve(), self.runs, self.bbob_runs, self.budget_factor, self.seed, self.outliers
        )

    @model_validator(mode="after")
    def _optimizers_handle_the_problems(self) -> Self:
        check_can_run(self.resolve(), CONTINUOUS, "a study's problems, which are continuous")
        return self
