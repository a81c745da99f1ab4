"""Plans the runs and the features that the validation compares."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from bbselect.assessment.agreement import DETUNED
from bbselect.optimizers.registry import Algorithm, LibraryAlgorithm, built_in
from bbselect.problems.outliers import NO_OUTLIERS
from bbselect.running.suite_table import families
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard
from bbselect.workflow.table_shards import ela_shards

# These settings made the published results. The features of BBOB used one design five times.
PUBLISHED_BUDGET_FACTOR = 2000
PUBLISHED_INSTANCES = 5
_PUBLISHED_POINTS_FACTOR = 1000
_PUBLISHED_DESIGNS = {"generated": {"seed": 0, "repeats": 5}, "bbob": {"seed": 42, "repeats": 1}}
_PUBLISHED_TOUR_SEED = 100


def feature_shards_of_both_engines(
    problems: pd.DataFrame, count: int, points_factor: int, seed: int
) -> list[Shard]:
    """Plan the features of `count` random problems of each dimension, on each engine."""
    few = problems.sample(frac=1, random_state=seed).groupby("dimension").head(count)
    settings = {"points_factor": points_factor, "repeats": 1, "y_scaling": "min_max", "ic_start": 0}
    return [
        shard
        for engine in ("compiled", "libraries")
        for shard in ela_shards(few, {"engine": engine, **settings, "seed": seed})
    ]


def feature_shards_as_published(problems: pd.DataFrame) -> list[Shard]:
    """Plan the features of the published problems with the published settings."""
    shards: list[Shard] = []
    for (dimension, kind), rows in problems.groupby(["dimension", "kind"]):
        count = _PUBLISHED_POINTS_FACTOR * dimension
        settings = {
            "engine": "compiled",
            "points_factor": _PUBLISHED_POINTS_FACTOR,
            "y_scaling": "flipped",
            "ic_start": int(np.random.RandomState(_PUBLISHED_TOUR_SEED).choice(count)),
        }
        shards += ela_shards(rows, settings | _PUBLISHED_DESIGNS[kind])
    return shards


def library_variants(name: str, detuning: Mapping[str, Any] | None) -> list[Algorithm]:
    """Return a library's optimizer, and a copy with the detuned settings if there are any."""
    algorithm = cast(LibraryAlgorithm, built_in(name, "libraries"))
    if detuning is None:
        return [algorithm]
    settings = {**algorithm.settings, **detuning}
    return [algorithm, replace(algorithm, name=name + DETUNED, settings=settings)]


def optimizer_shards(
    problems: pd.DataFrame,
    algorithms: Iterable[Algorithm],
    runs: int,
    budget_factor: int,
    seed: int,
    python: str | None = None,
) -> list[Shard]:
    """Plan the runs of each optimizer on all problems, without outliers."""
    return [
        shard
        for algorithm in algorithms
        for _, _, family in families(problems)
        for shard in run_shards(family, algorithm, runs, budget_factor, seed, NO_OUTLIERS, python)
    ]
