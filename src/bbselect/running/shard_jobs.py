"""Computes the rows of a shard of runs. A shard's key covers this module and all its imports."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bbselect.optimizers.registry import Algorithm
from bbselect.problems.protocol import ProblemLike
from bbselect.running.own_solver import OwnSolver
from bbselect.running.runs import Benchmark


def run_by_name(
    problems: Mapping[str, ProblemLike],
    algorithm: Algorithm | OwnSolver,
    labels: Mapping[str, Any],
    **settings: Any,
) -> pd.DataFrame:
    """Run an optimizer on named problems of one dimension, and add `labels` as columns."""
    table = Benchmark(**settings).table(list(problems.values()), [algorithm])
    table["problem"] = table["problem"].map(dict(enumerate(problems)))
    table = table.drop(columns="dimension", errors="ignore")
    table.insert(0, "dimension", next(iter(problems.values())).dimension)
    return table.assign(**labels)
