"""Split the runs of an optimizer into shards, for every pipeline that runs optimizers."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from bbselect.errors import InputError
from bbselect.optimizers.registry import Algorithm, CompiledAlgorithm
from bbselect.problems.outliers import Outliers
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.suite import SuiteProblem
from bbselect.running.own_solver import OwnSolver
from bbselect.running.shard_jobs import run_by_name
from bbselect.workflow.shard import Shard, chunks

# A shard takes a few seconds. An interrupted run then loses little, and Dask's overhead is small.
_EVALUATIONS_PER_SHARD = {"compiled": 30_000_000, "libraries": 40_000}
_PYTHON_EVALUATIONS_PER_SHARD = 1_000_000  # of a compiled optimizer, on a problem in Python
_MOST_PROBLEMS_PER_SHARD = 250  # so that a small study still keeps all workers busy
_PACKAGES = {"compiled": [], "libraries": ["ioh", "numpy"]}


def run_shards(
    problems: Mapping[str, ProblemLike],
    algorithm: Algorithm | OwnSolver,
    runs: int,
    budget_factor: int,
    seed: int,
    outliers: Outliers,
    python: str | None = None,
    labels: Mapping[str, Any] | None = None,
    **options: Any,
) -> list[Shard]:
    """Return the shards that run one optimizer on named problems of one dimension.

    `python` names another interpreter to run them, and `labels` are constant columns to add.
    `options` are further arguments of `Benchmark`.
    """
    settings = {"runs": runs, "budget_factor": budget_factor, "seed": seed, "outliers": outliers}
    example = next(iter(problems.values()))
    _check_options_suit(algorithm, example)
    is_compiled = not isinstance(example, SuiteProblem) or example.suite.is_compiled
    share = share_of_shard(algorithm, runs * budget_factor * example.dimension, is_compiled)
    warm_up = partial(run_by_name, {"": example}, algorithm, {}, runs=1, budget_factor=1)
    return [
        run_shard(
            partial(run_by_name, chunk, algorithm, labels or {}, **settings, **options),
            algorithm,
            cost=share * len(chunk),
            warm_up=warm_up,
            python=python,
        ).evaluating(chunk)
        for chunk in chunks(problems, max(1, min(int(1 / share), _MOST_PROBLEMS_PER_SHARD)))
    ]


def share_of_shard(algorithm: Algorithm | OwnSolver, evaluations: int, is_compiled: bool) -> float:
    """Return how much of a shard these evaluations fill, on a compiled problem or one in Python."""
    most = _EVALUATIONS_PER_SHARD[algorithm.engine]
    return evaluations / (most if is_compiled else min(most, _PYTHON_EVALUATIONS_PER_SHARD))


def run_shard(
    job: partial[pd.DataFrame],
    algorithm: Algorithm | OwnSolver,
    cost: float,
    warm_up: Callable[[], object],
    packages: Iterable[str] = (),
    python: str | None = None,
) -> Shard:
    """Return the shard for a job that runs one optimizer."""
    return Shard(
        algorithm.name,
        job,
        cost,
        warm_up if algorithm.engine == "compiled" else None,
        (*_PACKAGES[algorithm.engine], *packages),
        python,
        algorithm.owner if isinstance(algorithm, OwnSolver) else None,
    )


def _check_options_suit(algorithm: Algorithm | OwnSolver, problem: ProblemLike) -> None:
    if isinstance(problem, SuiteProblem):
        return  # Its box is known only once it is built, so its first shard makes this check.
    if isinstance(algorithm, CompiledAlgorithm) and algorithm.configured:
        try:
            algorithm.configured.for_box(problem.box)
        except InputError as error:
            raise InputError(f"{algorithm.name} cannot run. {error}") from None
