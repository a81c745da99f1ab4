from bbselect.pipelines.parameters import BudgetFactor, Runs, Seed, SetOf, Share
from bbselect.pipelines.solver_parameters import AlgorithmParameters
from bbselect.problems.outliers import Outliers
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
