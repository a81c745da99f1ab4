"""Cut runs on COCO's suites into shards. A function's instances stay together, as in its log."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from bbselect.formats.benchmark_folders import name_at_level
from bbselect.formats.file_names import file_stem
from bbselect.optimizers.registry import Algorithm
from bbselect.problems.outliers import Outliers
from bbselect.running.own_solver import OwnSolver
from bbselect.workflow.coco_jobs import run_on_coco_suite
from bbselect.workflow.run_shards import run_shard, share_of_shard
from bbselect.workflow.shard import Shard


def coco_shards(
    suite: str,
    functions: Sequence[int],
    dimension: int,
    instances: Sequence[int],
    algorithm: Algorithm | OwnSolver,
    runs: int,
    budget_factor: int,
    seed: int,
    outliers: Outliers,
    labels: Mapping[str, Any],
    keeps_log: bool,
) -> list[Shard]:
    """Return the shards that run one optimizer on these functions in one dimension."""
    algorithm_id = file_stem(name_at_level(algorithm.name, outliers.level))
    on_any_functions = partial(
        run_on_coco_suite,
        algorithm=algorithm,
        algorithm_id=algorithm_id if keeps_log else None,
        labels=labels,
        suite=suite,
        dimension=dimension,
        instances=sorted(instances),
        outliers=outliers,
        runs=runs,
        budget_factor=budget_factor,
        seed=seed,
    )
    warm_up = partial(on_any_functions, functions=functions, instances=[1], budget_factor=1)
    is_compiled = suite == "bbob"
    evaluations = len(instances) * runs * budget_factor * dimension
    share = share_of_shard(algorithm, evaluations, is_compiled)
    size = max(1, int(1 / share))
    return [
        run_shard(
            partial(on_any_functions, functions=(part := functions[first : first + size])),
            algorithm,
            share * len(part),
            warm_up,
            [] if is_compiled else ["coco-experiment"],
        )
        for first in range(0, len(functions), size)
    ]
