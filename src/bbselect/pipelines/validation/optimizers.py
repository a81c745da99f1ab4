"""Optimizers: few slow library runs, each placed among many compiled ones."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from bbselect.datasets.published import Published
from bbselect.optimizers.registry import Algorithm, LibraryAlgorithm, built_in
from bbselect.pipelines.generation.nodes import generate_problems
from bbselect.pipelines.problem_table import KEY, families
from bbselect.pipelines.validation.parameters import ValidationParameters
from bbselect.problems.outliers import Outliers
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard

DETUNED = " (detuned)"
ALLOWED_BIAS = 0.01  # plus two standard errors
ALLOWED_PUBLISHED_BIAS = 0.02
LEAST_PUBLISHED_CORRELATION = 0.95

_TIE = 1e-3  # of AOCC: runs that are deterministic up to rounding differ by less
_PUBLISHED_BUDGET_FACTOR = 2000
_PUBLISHED_INSTANCES = 5


def choose_problems(parameters: ValidationParameters, published: Published | None) -> pd.DataFrame:
    """The first published problems if there are any, so that all three can be compared."""
    return generate_problems(parameters.problems, published.definitions if published else None)


def list_published_problems(
    parameters: ValidationParameters, published: Published | None
) -> pd.DataFrame:
    if not published:
        return pd.DataFrame(columns=[*KEY, "kind", "components"])
    everything = {"first_of_folder": None, "bbob_instances": _PUBLISHED_INSTANCES}
    return generate_problems(
        parameters.problems.model_copy(update=everything), published.definitions
    )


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
    """Each library run beside the compiled runs' mean, and its quantile among them.

    The quantile is drawn evenly within ties, so it is uniform if the engines agree.
    """
    random = np.random.default_rng(parameters.seed)
    ours = {key: rows.to_numpy() for key, rows in compiled.groupby([*KEY, "algorithm"])["aocc"]}
    placed = library[[*KEY, "algorithm", "aocc"]].sort_values([*KEY, "algorithm", "aocc"])
    rows = []
    for dimension, problem, algorithm, aocc in placed.itertuples(index=False):
        among = ours[dimension, problem, algorithm.removesuffix(DETUNED)]
        below, tied = (among < aocc - _TIE).sum(), (np.abs(among - aocc) <= _TIE).sum()
        rows.append((among.mean(), (below + random.random() * (tied + 1)) / (len(among) + 1)))
    return placed.reset_index(drop=True).join(pd.DataFrame(rows, columns=["compiled", "quantile"]))


def judge_against_libraries(placed: pd.DataFrame) -> pd.DataFrame:
    table = _agreement(placed)
    return table.assign(agrees=table["bias"].abs() <= ALLOWED_BIAS + 2 * table["standard_error"])


def pair_with_published(compiled: pd.DataFrame, published: Published | None) -> pd.DataFrame:
    labels = [*KEY, "algorithm"]
    if not published or compiled.empty:
        return pd.DataFrame(columns=[*labels, "aocc", "compiled"])
    means = compiled.groupby(labels, as_index=False).agg(compiled=("aocc", "mean"))
    return published.performance.merge(means, on=labels)


def judge_against_published(paired: pd.DataFrame, placed: pd.DataFrame) -> pd.DataFrame:
    """Also how far today's library is from the published data, on the problems that it ran on."""
    table = _agreement(paired)
    is_close = table["bias"].abs() <= ALLOWED_PUBLISHED_BIAS
    table["agrees"] = is_close & (table["correlation"] >= LEAST_PUBLISHED_CORRELATION)
    both = paired.merge(placed, on=[*KEY, "algorithm"], suffixes=("", "_today"))
    today = _agreement(both.assign(compiled=both["aocc_today"])).set_index(
        ["algorithm", "dimension"]
    )
    today = today[["bias", "standard_error"]].add_prefix("library_")
    return table.join(today, on=["algorithm", "dimension"])


def _agreement(paired: pd.DataFrame) -> pd.DataFrame:
    """`aocc` is the reference. Problems, not runs, are the independent units."""
    rows = []
    for (algorithm, dimension), runs in paired.groupby(["algorithm", "dimension"]):
        means = runs.groupby("problem")[["aocc", "compiled"]].mean()
        theirs, ours = means["aocc"], means["compiled"]
        bias = ours - theirs
        statistics = (theirs.mean(), ours.mean(), bias.mean(), bias.sem(), ours.corr(theirs))
        rows.append((algorithm, dimension, len(means), *statistics))
    measures = ["reference", "compiled", "bias", "standard_error", "correlation"]
    return pd.DataFrame(rows, columns=["algorithm", "dimension", "problems", *measures])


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
