"""Computes the rows of a shard of runs. A shard's key covers this module and all its imports."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from bbselect.optimizers.registry import Algorithm
from bbselect.problems.coco import CocoFunction, Experiment
from bbselect.problems.protocol import ProblemLike
from bbselect.running.own_solver import OwnSolver
from bbselect.running.runs import Benchmark

PACKED_LOG = "coco_files"  # the column whose first row holds a zip archive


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


def run_with_packed_log(
    *,
    suite: str,
    function: int,
    dimension: int,
    instances: Sequence[int],
    algorithm: Algorithm | OwnSolver,
    algorithm_id: str,
    labels: Mapping[str, Any],
    **settings: Any,
) -> pd.DataFrame:
    """Run an optimizer on one of COCO's functions, and pack COCO's log files into the table.

    The files can then return from a worker that shares no disk. `algorithm_id` names the optimizer
    in them, and must be a single word.
    """
    chosen, packed = CocoFunction(suite, function, dimension, instances), BytesIO()
    with TemporaryDirectory() as scratch, ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        experiment = Experiment(chosen, algorithm_id, Path(scratch))
        runs = Benchmark(**settings).table(experiment.problems(), [algorithm])
        for file in sorted(experiment.folder.rglob("*.*")):
            name = file.relative_to(experiment.folder).as_posix()
            archive.writestr(f"{algorithm_id}/{dimension}d/{name}", file.read_bytes())
    runs.insert(0, "instance", runs.pop("problem").map(dict(enumerate(instances))))
    carried = [packed.getvalue(), *[b""] * (len(runs) - 1)]
    return runs.assign(dimension=dimension, function=function, **{PACKED_LOG: carried}, **labels)
