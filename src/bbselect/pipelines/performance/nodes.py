import numpy as np
import pandas as pd

from bbselect.assessment.targets import FINAL_TARGET, LOG_TARGETS
from bbselect.datasets.execution import Shard
from bbselect.pipelines.engine_check import spot_check_problems
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.problem_table import KEY, families
from bbselect.pipelines.run_shards import run_shards
from bbselect.problems.outliers import Outliers
from bbselect.selection.complementarity import portfolio_gaps


def run_optimizers(problems: pd.DataFrame, parameters: PerformanceParameters) -> dict[str, Shard]:
    algorithms = parameters.resolve()
    if any(algorithm.engine == "compiled" for algorithm in algorithms):
        spot_check_problems(problems)
    outliers = Outliers(parameters.outlier_level, parameters.good_outlier_share)
    shards: dict[str, Shard] = {}
    for _, kind, family in families(problems):
        runs = parameters.bbob_runs if kind == "bbob" else parameters.runs
        for algorithm in algorithms:
            shards |= run_shards(
                family, algorithm, runs, parameters.budget_factor, parameters.seed, outliers
            )
    return shards


def average_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """AOCC per problem and algorithm: its mean, its spread, and the mean of each half.

    `final_score` is the mean final precision on AOCC's scale. A run that starts late by a share s
    of the budget loses at most s times that.
    """
    labels = [*KEY, "algorithm", "engine"]
    is_even = runs["run"] % 2 == 0
    log_precision = np.log10(runs["precision"].clip(lower=FINAL_TARGET))
    final = np.interp(log_precision, LOG_TARGETS[[-1, 0]], [1.0, 0.0])
    scores = runs[[*labels, "aocc"]].assign(
        even=runs["aocc"].where(is_even), odd=runs["aocc"].where(~is_even), final=final
    )
    return scores.groupby(labels, as_index=False).agg(
        runs=("aocc", "size"),
        aocc=("aocc", "mean"),
        aocc_std=("aocc", "std"),
        aocc_even_runs=("even", "mean"),
        aocc_odd_runs=("odd", "mean"),
        final_score=("final", "mean"),
    )


def compare_portfolios(performance: pd.DataFrame) -> pd.DataFrame:
    """SBS, VBS and their gap for every portfolio of three or more, in each dimension."""
    tables = {
        dimension: portfolio_gaps(rows.pivot(index="problem", columns="algorithm", values="aocc"))
        for dimension, rows in performance.groupby("dimension")
    }
    return pd.concat(tables, names=["dimension"]).reset_index(level=0).reset_index(drop=True)
