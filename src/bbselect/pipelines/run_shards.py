"""Cut the runs of an algorithm into shards. Every pipeline that runs optimizers does it so."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd

from bbselect.assessment.benchmark import benchmark, results_version
from bbselect.datasets.execution import Shard
from bbselect.fingerprints import fingerprint
from bbselect.interpreters import call_apart, call_in
from bbselect.optimizers.own_solver import OwnSolver
from bbselect.optimizers.table import Algorithm
from bbselect.pipelines.problem_table import chunks, identities
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.outliers import Outliers

# Some seconds of work: little to lose, and much beside Dask's overhead.
_EVALUATIONS_PER_SHARD = {"compiled": 30_000_000, "libraries": 40_000}


def run_shards(
    problems: Mapping[str, ManyAffine],
    algorithm: Algorithm | OwnSolver,
    runs: int,
    budget_factor: int,
    seed: int,
    outliers: Outliers,
    python: str | None = None,
) -> dict[str, Shard]:
    """The shards for named problems of one dimension, run by this Python or by the given one."""
    settings = {"runs": runs, "budget_factor": budget_factor, "seed": seed, "outliers": outliers}
    example = next(iter(problems.values()))
    share = runs * budget_factor * example.dimension / _EVALUATIONS_PER_SHARD[algorithm.engine]
    warm_up = partial(benchmark, example, [algorithm], runs=1, budget_factor=1)
    version = call_in(python, partial(results_version, algorithm, outliers))
    # An own solver may crash or hang, and must not take a worker with it.
    call: Any = call_apart if isinstance(algorithm, OwnSolver) else partial(call_in, python)
    return {
        fingerprint(identities(chunk), algorithm.name, version, settings): Shard(
            label=algorithm.name,
            compute=partial(call, partial(_run, chunk, algorithm, settings)),
            cost=share * len(chunk),
            warm_up=warm_up if algorithm.engine == "compiled" else None,
        )
        for chunk in chunks(problems, max(1, int(1 / share)))
    }


def _run(
    problems: dict[str, ManyAffine], algorithm: Algorithm | OwnSolver, settings: dict[str, Any]
) -> pd.DataFrame:
    table = benchmark(problems.values(), [algorithm], **settings)
    table["problem"] = table["problem"].map(dict(enumerate(problems)))
    table.insert(0, "dimension", next(iter(problems.values())).dimension)
    return table
