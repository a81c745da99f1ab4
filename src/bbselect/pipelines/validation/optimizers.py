"""The nodes that compare the optimizers: each slow library run with many compiled ones."""

from dataclasses import replace
from typing import cast

import pandas as pd

from bbselect.assessment.agreement import (
    DETUNED,
    agreement_with_libraries,
    agreement_with_published,
    place_among,
)
from bbselect.formats.published import Published
from bbselect.optimizers.registry import Algorithm, LibraryAlgorithm, built_in
from bbselect.pipelines.validation.parameters import ValidationParameters
from bbselect.problems.outliers import Outliers
from bbselect.problems.table import KEY, families, with_bbob_instances
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard

_PUBLISHED_BUDGET_FACTOR = 2000
_PUBLISHED_INSTANCES = 5


def choose_problems(parameters: ValidationParameters, published: Published | None) -> pd.DataFrame:
    """Take the first published problems if there are any, and otherwise random ones."""
    mixtures = parameters.problems.mixtures(published.definitions if published else None)
    return with_bbob_instances(mixtures, parameters.problems.bbob_instances)


def list_published_problems(
    parameters: ValidationParameters, published: Published | None
) -> pd.DataFrame:
    if not published:
        return pd.DataFrame(columns=[*KEY, "kind", "components"])
    everything = parameters.problems.model_copy(update={"first_of_folder": None})
    return with_bbob_instances(everything.mixtures(published.definitions), _PUBLISHED_INSTANCES)


def run_libraries(problems: pd.DataFrame, parameters: ValidationParameters) -> list[Shard]:
    shards: list[Shard] = []
    for name in parameters.algorithms:
        algorithm = cast(LibraryAlgorithm, built_in(name, "libraries"))
        variants = [algorithm]
        if name in parameters.detuned:
            settings = {**algorithm.settings, **parameters.detuned[name]}
            variants.append(replace(algorithm, name=name + DETUNED, settings=settings))
        python = parameters.cobyla_python if name == "RCobyla" else None
        for variant in variants:
            runs, factor = parameters.library_runs, parameters.budget_factor
            shards += _shards(problems, variant, runs, factor, parameters.seed, python)
    return shards


def run_compiled(problems: pd.DataFrame, parameters: ValidationParameters) -> list[Shard]:
    return _compiled_shards(problems, parameters.algorithms, parameters.budget_factor, parameters)


def run_as_published(
    problems: pd.DataFrame, published: Published | None, parameters: ValidationParameters
) -> list[Shard]:
    known = set(published.performance["algorithm"]) if published else set()
    names = [name for name in parameters.algorithms if name in known]
    return _compiled_shards(problems, names, _PUBLISHED_BUDGET_FACTOR, parameters)


def place_library_runs(
    library: pd.DataFrame, compiled: pd.DataFrame, parameters: ValidationParameters
) -> pd.DataFrame:
    return place_among(library, compiled, parameters.seed)


def judge_against_libraries(placed: pd.DataFrame) -> pd.DataFrame:
    return agreement_with_libraries(placed)


def pair_with_published(compiled: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    labels = [*KEY, "algorithm"]
    if not published or compiled.empty:
        return pd.DataFrame(columns=[*labels, "aocc", "compiled"])
    means = compiled.groupby(labels, as_index=False).agg(compiled=("aocc", "mean"))
    return published.performance.merge(means, on=labels)


def judge_against_published(paired: pd.DataFrame, placed: pd.DataFrame) -> pd.DataFrame:
    return agreement_with_published(paired, placed)


def _compiled_shards(
    problems: pd.DataFrame, names: list[str], budget_factor: int, parameters: ValidationParameters
) -> list[Shard]:
    shards: list[Shard] = []
    for name in names:
        runs, seed = parameters.compiled_runs, parameters.seed
        shards += _shards(problems, built_in(name), runs, budget_factor, seed)
    return shards


def _shards(
    problems: pd.DataFrame,
    algorithm: Algorithm,
    runs: int,
    budget_factor: int,
    seed: int,
    python: str | None = None,
) -> list[Shard]:
    shards: list[Shard] = []
    for _, _, family in families(problems):
        shards += run_shards(family, algorithm, runs, budget_factor, seed, Outliers(), python)
    return shards
