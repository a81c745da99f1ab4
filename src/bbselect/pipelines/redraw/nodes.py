from typing import Any

import numpy as np
import pandas as pd

from bbselect.assessment.averages import average_runs
from bbselect.errors import InputError, listing
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.generation import GenerationParameters
from bbselect.pipelines.measure_parameters import MeasureParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.workflow.shard import Shard

# These choose what to run in addition, so they may differ from the shipped settings.
_FREE_SETTINGS = {"algorithms", "solvers", "run_timeout"}


def restore_results(
    method: dict[str, Any],
    generation: GenerationParameters,
    performance: PerformanceParameters,
    features: FeatureParameters,
    *tables: pd.DataFrame,
) -> list[pd.DataFrame]:
    """Return the shipped tables in double precision.

    The report states the current parameters, so these must be the ones that made the tables.
    """
    current = {
        "generation": generation.model_dump(),
        "performance": performance.model_dump(),
        "features": features.model_dump(),
    }
    differences = [
        f"{part}.{name} is {current[part][name]!r}, not {value!r}"
        for part in current
        for name, value in method[part].items()
        if name not in _FREE_SETTINGS and current[part].get(name, value) != value
    ]
    if differences:
        raise InputError(
            f"The shipped results were made with other settings: {listing(differences)}. "
            "They are those of --env paper."
        )
    return [_in_double_precision(table) for table in tables]


def run_added_solvers(
    problems: pd.DataFrame,
    shipped: pd.DataFrame,
    parameters: PerformanceParameters,
    solver_problems: dict[str, pd.DataFrame] | None = None,
) -> list[Shard]:
    """Plan the runs of the optimizers that the shipped results lack."""
    known = set(shipped["algorithm"])
    added = [name for name in parameters.algorithms if name not in known]
    return parameters.model_copy(update={"algorithms": added}).plan.shards(
        problems, solver_problems
    )


def add_to_shipped(
    shipped: pd.DataFrame,
    added_runs: pd.DataFrame,
    parameters: PerformanceParameters,
    measure: MeasureParameters,
) -> pd.DataFrame:
    """Join the shipped and the new results of the optimizers that the parameters list."""
    built_in = set(parameters.algorithms) - set(parameters.solvers)
    tables = [_in_double_precision(shipped[shipped["algorithm"].isin(built_in)])]
    if len(added_runs):
        tables.append(average_runs(added_runs, measure.for_runs_of(parameters.budget_factor)))
    return pd.concat(tables, ignore_index=True)


def _in_double_precision(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes(np.float32).columns, np.float64))
