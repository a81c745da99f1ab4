"""Cut the runs of an algorithm into shards. Every pipeline that runs optimizers does it so."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from bbselect.code_versions import job_key
from bbselect.datasets.shards import FILES_READ
from bbselect.optimizers.registry import Algorithm
from bbselect.pipelines.problem_table import chunks
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.outliers import Outliers
from bbselect.running.benchmark import benchmark, benchmark_by_name
from bbselect.running.own_code import OwnCode
from bbselect.running.own_files import files_read
from bbselect.running.own_solver import OwnSolver
from bbselect.subprocesses import call_apart, call_in
from bbselect.workflow.execution import Shard

T = TypeVar("T")

# Some seconds of work: little to lose, and much beside Dask's overhead.
_EVALUATIONS_PER_SHARD = {"compiled": 30_000_000, "libraries": 40_000}
_PACKAGES = {"compiled": [], "libraries": ["ioh", "numpy"]}


def run_shards(
    problems: Mapping[str, ManyAffine],
    algorithm: Algorithm | OwnSolver,
    runs: int,
    budget_factor: int,
    seed: int,
    outliers: Outliers,
    python: str | None = None,
    labels: Mapping[str, Any] | None = None,
) -> dict[str, Shard]:
    """The shards for named problems of one dimension, run by this Python or by the given one."""
    settings = {"runs": runs, "budget_factor": budget_factor, "seed": seed, "outliers": outliers}
    example = next(iter(problems.values()))
    share = runs * budget_factor * example.dimension / _EVALUATIONS_PER_SHARD[algorithm.engine]
    warm_up = partial(benchmark, example, [algorithm], runs=1, budget_factor=1)
    return dict(
        run_shard(
            partial(benchmark_by_name, chunk, algorithm, labels or {}, **settings),
            algorithm,
            cost=share * len(chunk),
            warm_up=warm_up,
            python=python,
        )
        for chunk in chunks(problems, max(1, int(1 / share)))
    )


def run_shard(
    job: partial[pd.DataFrame],
    algorithm: Algorithm | OwnSolver,
    cost: float,
    warm_up: Callable[[], object],
    packages: Iterable[str] = (),
    python: str | None = None,
) -> tuple[str, Shard]:
    """The key and the shard of a job that runs one algorithm."""
    key = call_in(python, partial(job_key, job, [*_PACKAGES[algorithm.engine], *packages]))
    compute = (
        partial(call_own_solver, algorithm, partial(_with_files_read, job))
        if isinstance(algorithm, OwnSolver)
        else partial(call_in, python, job)
    )
    is_compiled = algorithm.engine == "compiled"
    return key, Shard(algorithm.name, compute, cost, warm_up if is_compiled else None)


def call_own_solver(solver: OwnSolver, job: Callable[[], T]) -> T:
    """An own solver may crash or hang, so it runs in a process apart.

    Each module of the user's has its own, so that the files read there are that module's.
    """
    code = solver.code
    return call_apart(job, code.reference.partition(":")[0] if isinstance(code, OwnCode) else "")


def _with_files_read(job: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    table = job()
    table.attrs[FILES_READ] = files_read()
    return table
