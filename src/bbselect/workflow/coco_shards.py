"""Cut runs on COCO's suites into shards.

A shard's result carries the files that COCO logged, so that workers need no shared disk.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from bbselect.formats.benchmark_folders import name_at_level
from bbselect.formats.file_names import file_stem
from bbselect.optimizers.registry import Algorithm
from bbselect.problems.outliers import Outliers
from bbselect.running.own_solver import OwnSolver
from bbselect.running.shard_jobs import run_with_packed_log
from bbselect.workflow.run_shards import run_shard
from bbselect.workflow.shard import Shard


def coco_shards(
    suite: str,
    functions: Iterable[int],
    dimension: int,
    instances: Iterable[int],
    algorithm: Algorithm | OwnSolver,
    runs: int,
    budget_factor: int,
    seed: int,
    outliers: Outliers,
    labels: Mapping[str, Any],
) -> list[Shard]:
    """Return a shard for each function, which runs the optimizer on all of its instances."""
    on_any_function = partial(
        run_with_packed_log,
        algorithm=algorithm,
        algorithm_id=file_stem(name_at_level(algorithm.name, outliers.level)),
        labels=labels,
        suite=suite,
        dimension=dimension,
        instances=sorted(instances),
        outliers=outliers,
        runs=runs,
        budget_factor=budget_factor,
        seed=seed,
    )
    shards = []
    for function in functions:
        job = partial(on_any_function, function=function)
        warm_up = partial(job, instances=[1], budget_factor=1)
        shards.append(run_shard(job, algorithm, dimension, warm_up, ["coco-experiment"]))
    return shards
