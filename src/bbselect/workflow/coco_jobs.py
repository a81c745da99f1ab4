"""Computes the rows of a shard of runs on one of COCO's suites, and COCO's log of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from bbselect.formats.bbob_log import RunLog, bbob_log, logged_runs
from bbselect.formats.packed_logs import with_packed_log
from bbselect.jit.lanes import WIDTH
from bbselect.optimizers.registry import Algorithm, CompiledAlgorithm
from bbselect.problems.bbob.as_in_coco import coco_bbob
from bbselect.problems.bbob.bundle import Bundle
from bbselect.problems.coco import CocoFunction, Experiment, kind_of_suite
from bbselect.problems.kinds import BI_OBJECTIVE, MIXED_INTEGER
from bbselect.running.own_solver import OwnSolver
from bbselect.running.recorders import History
from bbselect.running.runs import Benchmark

Files = dict[str, str]


def run_on_coco_suite(
    *,
    suite: str,
    functions: Sequence[int],
    dimension: int,
    instances: Sequence[int],
    algorithm: Algorithm | OwnSolver,
    algorithm_id: str | None,
    labels: Mapping[str, Any],
    **settings: Any,
) -> pd.DataFrame:
    """Run an optimizer on all instances of some functions.

    `algorithm_id` names the optimizer in COCO's log, and must be a single word. With None, the
    table carries no log.
    """
    chosen = [CocoFunction(suite, function, dimension, instances) for function in functions]
    run = run_on_kernels if suite == "bbob" else run_on_cocoex
    runs, files = run(chosen, algorithm, algorithm_id, rules := Benchmark(**settings))
    function, instance = np.repeat(list(product(functions, instances)), rules.runs, axis=0).T
    numbers = {"dimension": dimension, "function": function, "instance": instance}
    runs = runs.drop(columns="problem").assign(**numbers, **labels)
    if algorithm_id is None:
        return runs
    folder = f"{algorithm_id}/{dimension}d"
    return with_packed_log(runs, {f"{folder}/{name}": text for name, text in files.items()})


def run_on_kernels(
    chosen: Sequence[CocoFunction],
    algorithm: Algorithm | OwnSolver,
    algorithm_id: str | None,
    rules: Benchmark,
) -> tuple[pd.DataFrame, Files]:
    """Run on the compiled `bbob`. COCO's log is written afterwards, from the improvements."""
    optimizer = algorithm.load() if isinstance(algorithm, CompiledAlgorithm) else None
    size = max(1, WIDTH // rules.runs) if optimizer and not optimizer.runs_alone else 1
    groups = [
        [coco_bbob(it.function, i, it.dimension) for i in it.instances[first : first + size]]
        for it in chosen
        for first in range(0, len(it.instances), size)
    ]
    problems = [Bundle(group) if size > 1 else group[0] for group in groups]
    if algorithm_id is None:
        return rules.table(problems, [algorithm]), {}
    histories = [History(points=True) for _ in problems]
    runs = rules.table(problems, [algorithm], histories)
    spent, rows = runs["evaluations"].to_numpy(), runs.groupby("problem").indices
    logs: dict[int, list[RunLog]] = defaultdict(list)
    for position, (problem, group) in enumerate(zip(problems, groups, strict=True)):
        found = histories[position].evaluations
        found = found._replace(values=found.values - problem.least_value)
        of_runs = [member for member in group for _ in range(rules.runs)]
        logs[group[0].function] += logged_runs(of_runs, found, spent[rows[position]])
    files: Files = {}
    for it in chosen:
        files |= bbob_log(algorithm_id, it.function, it.dimension, logs[it.function])
    return runs, files


def run_on_cocoex(
    chosen: Sequence[CocoFunction],
    algorithm: Algorithm | OwnSolver,
    algorithm_id: str | None,
    rules: Benchmark,
) -> tuple[pd.DataFrame, Files]:
    """Run on cocoex, whose observer writes the log."""
    tables, files = [], {}
    for function in chosen:
        # Bi-objective functions of one group would share an index file, so each gets a folder.
        folder = f"f{function.function}/" * (kind_of_suite(function.suite) == BI_OBJECTIVE)
        with TemporaryDirectory() as scratch:
            experiment = Experiment(function, algorithm_id or "unnamed", Path(scratch))
            problems = experiment.problems(shows_integers=MIXED_INTEGER in algorithm.handles)
            runs = rules.table(problems, [algorithm])
            exact = [precision for it in problems for precision in it.final_precisions]
            tables.append(runs.assign(precision=exact) if exact else runs)
            for file in sorted(experiment.folder.rglob("*.*")):
                files[folder + file.relative_to(experiment.folder).as_posix()] = file.read_text()
    return pd.concat(tables, ignore_index=True), files
