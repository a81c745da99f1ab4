import pandas as pd

from bbselect.assessment.averages import average_runs
from bbselect.assessment.runtime_summaries import summarize_runtimes
from bbselect.pipelines.instance_selection import InstanceSelectionParameters
from bbselect.pipelines.measure_parameters import MeasureParameters
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.selection.complementarity import portfolio_gaps
from bbselect.workflow.shard import Shard


def choose_solver_problems(
    problems: pd.DataFrame,
    features: pd.DataFrame,
    sets: InstanceSelectionParameters,
    parameters: PerformanceParameters,
) -> dict[str, pd.DataFrame]:
    """Draw the instance set of each solver that has `only_on`.

    The pipeline `instance_selection` draws the same sets, but only after all runs, because its
    method `performance` needs them.
    """
    drawn = {
        chosen: sets.design.draw_one(problems, features, **chosen.model_dump())
        for chosen in set(parameters.only_on.values())
    }
    return {name: drawn[chosen] for name, chosen in parameters.only_on.items()}


def run_optimizers(
    problems: pd.DataFrame,
    parameters: PerformanceParameters,
    solver_problems: dict[str, pd.DataFrame] | None = None,
) -> list[Shard]:
    """Plan the runs of every optimizer."""
    return parameters.plan.shards(problems, solver_problems)


def measure_performance(
    runs: pd.DataFrame, measure: MeasureParameters, parameters: PerformanceParameters
) -> pd.DataFrame:
    """Score each optimizer on each problem, from its runs."""
    return average_runs(runs, measure.for_runs_of(parameters.budget_factor))


def measure_runtimes(
    runs: pd.DataFrame,
    problems: pd.DataFrame,
    measure: MeasureParameters,
    parameters: PerformanceParameters,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Compute the runtime distributions and the ERTs, within the measure's budget."""
    return summarize_runtimes(runs, problems, measure.for_runs_of(parameters.budget_factor))


def compare_portfolios(performance: pd.DataFrame) -> pd.DataFrame:
    """Compute the SBS, the VBS and their gap for every portfolio of three or more optimizers."""
    tables = {
        dimension: portfolio_gaps(rows.pivot(index="problem", columns="algorithm", values="aocc"))
        for dimension, rows in performance.groupby("dimension")
    }
    return pd.concat(tables, names=["dimension"]).reset_index(level=0).reset_index(drop=True)
