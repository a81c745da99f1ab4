import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.solver_parameters import InstanceSet
from bbselect.problems.outliers import Outliers
from bbselect.problems.spot_check import spot_check_problems
from bbselect.problems.table import KEY, families
from bbselect.running.targets import FINAL_TARGET, LOG_TARGETS
from bbselect.selection.complementarity import portfolio_gaps
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard

NO_SET_YET = "`only_on` needs them, so first run once with --params performance.solvers=null"


def run_optimizers(
    problems: pd.DataFrame,
    parameters: PerformanceParameters,
    instance_sets: pd.DataFrame | None = None,
) -> list[Shard]:
    """`instance_sets` are those of an earlier run, for the solvers that have `only_on`."""
    algorithms = parameters.resolve()
    if any(algorithm.engine == "compiled" for algorithm in algorithms):
        spot_check_problems(problems)
    outliers = Outliers(parameters.outlier_level, parameters.good_outlier_share)
    members = {
        name: set(_members_among(problems, instance_sets, name, chosen))
        for name, chosen in parameters.only_on.items()
    }
    shards: list[Shard] = []
    for dimension, kind, family in families(problems):
        runs = parameters.bbob_runs if kind == "bbob" else parameters.runs
        for algorithm in algorithms:
            part = family
            if wanted := members.get(algorithm.name):
                part = {name: f for name, f in family.items() if (dimension, name) in wanted}
            if part:
                shards += run_shards(
                    part, algorithm, runs, parameters.budget_factor, parameters.seed, outliers
                )
    return shards


def set_members(instance_sets: pd.DataFrame, chosen: InstanceSet) -> pd.MultiIndex:
    """The dimension and name of each problem of that set, in all dimensions."""
    label = pd.Series(chosen.model_dump())
    is_member = instance_sets[label.index].eq(label).all(axis=1)
    return pd.MultiIndex.from_frame(instance_sets.loc[is_member, KEY])


def _members_among(
    problems: pd.DataFrame, instance_sets: pd.DataFrame | None, solver: str, chosen: InstanceSet
) -> pd.MultiIndex:
    if instance_sets is None:
        raise InputError(f"No instance sets are stored. {NO_SET_YET}")
    members = set_members(instance_sets, chosen)
    if members.empty:
        counts = instance_sets.groupby(["method", "size"])["repetition"].max()
        stored = (f"{method} {size} (1 to {last})" for (method, size), last in counts.items())
        raise InputError(
            f"{solver} is to run only on {chosen.method} {chosen.size}, repetition "
            f"{chosen.repetition}. The stored sets are {listing(stored, 20)}."
        )
    if not members.isin(pd.MultiIndex.from_frame(problems[KEY])).all():
        raise InputError(f"The instance sets are of other problems. {NO_SET_YET}")
    return members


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
