from typing import Any

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.generation import GenerationParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.pipelines.performance.nodes import average_runs, run_optimizers
from bbselect.pipelines.shipping.nodes import describe_method
from bbselect.workflow.shard import Shard

# These say what to run beside the shipped results, not how those were made.
_FREE_SETTINGS = {"algorithms", "solvers", "run_timeout"}


def restore_results(
    method: dict[str, Any],
    generation: GenerationParameters,
    performance: PerformanceParameters,
    features: FeatureParameters,
    *tables: pd.DataFrame,
) -> list[pd.DataFrame]:
    """The tables in double precision, if the settings that the report will state made them."""
    current = describe_method(generation, performance, features)
    differences = [
        f"{part}.{name} is {current[part][name]!r}, not {value!r}"
        for part in ("generation", "performance", "features")
        for name, value in method[part].items()
        if name not in _FREE_SETTINGS and current[part].get(name, value) != value
    ]
    if differences:
        raise InputError(
            f"The shipped results were made with other settings: {listing(differences)}. "
            "They are those of --env paper."
        )
    return [_doubled(table) for table in tables]


def run_added_solvers(
    problems: pd.DataFrame,
    shipped: pd.DataFrame,
    parameters: PerformanceParameters,
    instance_sets: pd.DataFrame | None = None,
) -> list[Shard]:
    known = set(shipped["algorithm"])
    added = [name for name in parameters.algorithms if name not in known]
    return run_optimizers(
        problems, parameters.model_copy(update={"algorithms": added}), instance_sets
    )


def add_to_shipped(
    shipped: pd.DataFrame, added_runs: pd.DataFrame, parameters: PerformanceParameters
) -> pd.DataFrame:
    built_in = set(parameters.algorithms) - set(parameters.solvers)
    tables = [_doubled(shipped[shipped["algorithm"].isin(built_in)])]
    tables += [average_runs(added_runs)] if len(added_runs) else []
    return pd.concat(tables, ignore_index=True)


def _doubled(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes(np.float32).columns, np.float64))
