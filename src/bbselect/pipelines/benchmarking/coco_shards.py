"""Runs on COCO's suites. A shard carries COCO's files, so that workers need no shared disk."""

from functools import partial
from importlib import metadata
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

from bbselect.assessment.coco_runs import run_on_coco
from bbselect.datasets.cocopp_process import postprocess
from bbselect.datasets.execution import Shard
from bbselect.datasets.extras import require
from bbselect.datasets.folders import FolderWriter, write_nothing
from bbselect.fingerprints import code_version, fingerprint
from bbselect.interpreters import call_apart
from bbselect.optimizers.own_solver import OwnSolver
from bbselect.optimizers.table import Algorithm
from bbselect.pipelines.benchmarking.parameters import BenchmarkingParameters
from bbselect.problems.coco import CocoFunction
from bbselect.problems.outliers import Outliers
from bbselect.reports.style import file_stem

_FILES = "coco_files"  # a zip archive, in a shard's first row


def name_at_level(algorithm: str, level: float) -> str:
    """The field's formats know no outlier level, so it goes into the algorithm's name."""
    return algorithm + f"_outliers_{level:g}".replace(".", "p") if level > 0 else algorithm


def coco_shards(
    parameters: BenchmarkingParameters, dimension: int, outliers: Outliers
) -> dict[str, Shard]:
    """A shard an algorithm and function."""
    require("cocoex", f"The suite {parameters.suite}")
    version = code_version(run_on_coco.__module__), metadata.version("coco-experiment")
    settings = parameters.model_dump(include={"runs", "budget_factor", "seed"})
    settings["outliers"] = outliers
    shards = {}
    for algorithm, number in product(parameters.resolve(), parameters.chosen_functions):
        function = CocoFunction(parameters.suite, number, dimension, sorted(parameters.instances))
        key = fingerprint(vars(function), algorithm.name, algorithm.version, version, settings)
        one_instance = CocoFunction(parameters.suite, number, dimension, [1])
        warm_up = partial(_run, one_instance, algorithm, settings | {"budget_factor": 1})
        job = partial(_run, function, algorithm, settings)
        shards[key] = Shard(
            label=algorithm.name,
            compute=partial(call_apart, job) if isinstance(algorithm, OwnSolver) else job,
            cost=dimension,
            warm_up=warm_up if algorithm.engine == "compiled" else None,
        )
    return shards


def _run(
    function: CocoFunction, algorithm: Algorithm | OwnSolver, settings: dict[str, Any]
) -> pd.DataFrame:
    name = file_stem(name_at_level(algorithm.name, settings["outliers"].level))
    runs, files = run_on_coco(function, algorithm, algorithm_id=name, **settings)
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{name}/{function.dimension}d/{path}", content)
    carried = [packed.getvalue(), *[b""] * (len(runs) - 1)]
    return runs.assign(
        dimension=function.dimension, function=function.function, **{_FILES: carried}
    )


def unpack_coco_folders(shards: pd.DataFrame) -> FolderWriter:
    """A folder a level, and in it one an algorithm, as cocopp takes them."""

    def write(folder: Path) -> None:
        for level, packed in zip(shards["outlier_level"], shards[_FILES], strict=True):
            if packed:
                with ZipFile(BytesIO(packed)) as archive:
                    archive.extractall(folder / f"level_{level:g}")

    return write if _FILES in shards else write_nothing


def run_cocopp(results: Path, parameters: BenchmarkingParameters) -> FolderWriter:
    """cocopp's comparison of the algorithms, at each level."""

    def write(folder: Path) -> None:
        for level in sorted(results.glob("level_*")):
            postprocess(sorted(level.iterdir()), folder / level.name)

    return write if parameters.cocopp else write_nothing
