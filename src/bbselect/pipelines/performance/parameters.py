from bbselect.pipelines.parameters import BudgetFactor, Runs, Seed, SetOf, Share
from bbselect.pipelines.solver_parameters import AlgorithmParameters


class PerformanceParameters(AlgorithmParameters):
    algorithms: SetOf[str]
    runs: Runs
    bbob_runs: Runs
    budget_factor: BudgetFactor
    outlier_level: Share = 0.0
    good_outlier_share: Share = 0.0
    seed: Seed
