"""Runs on COCO's suites. A shard carries COCO's files, so that workers need no shared disk."""

from functools import partial
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pandas as pd

from bbselect.datasets.folders import FolderWriter, write_nothing
from bbselect.formats.cocopp import postprocess
from bbselect.formats.extras import require
from bbselect.formats.file_names import file_stem
from bbselect.pipelines.benchmarking.parameters import BenchmarkingParameters
from bbselect.problems.outliers import Outliers
from bbselect.running.shard_jobs import PACKED_LOG, run_with_packed_log
from bbselect.workflow.run_shards import run_shard
from bbselect.workflow.shard import Shard


def name_at_level(algorithm: str, level: float) -> str:
    """The field's formats know no outlier level, so it goes into the algorithm's name."""
    return algorithm + f"_outliers_{level:g}".replace(".", "p") if level > 0 else algorithm


def coco_shards(
    parameters: BenchmarkingParameters, dimension: int, outliers: Outliers, labels: dict[str, Any]
) -> list[Shard]:
    """A shard an algorithm and function."""
    require("cocoex", f"The suite {parameters.suite}")
    settings = parameters.model_dump(include={"runs", "budget_factor", "seed"})
    shards = []
    for algorithm, number in product(parameters.resolve(), parameters.chosen_functions):
        name = file_stem(name_at_level(algorithm.name, outliers.level))
        job = partial(
            run_with_packed_log,
            algorithm=algorithm,
            algorithm_id=name,
            labels=labels,
            suite=parameters.suite,
            function=number,
            dimension=dimension,
            instances=sorted(parameters.instances),
            outliers=outliers,
            **settings,
        )
        warm_up = partial(job, instances=[1], budget_factor=1)
        shards.append(run_shard(job, algorithm, dimension, warm_up, ["coco-experiment"]))
    return shards


def unpack_coco_folders(shards: pd.DataFrame) -> FolderWriter:
    """A folder a level, and in it one an algorithm, as cocopp takes them."""

    def write(folder: Path) -> None:
        for level, packed in zip(shards["outlier_level"], shards[PACKED_LOG], strict=True):
            if packed:
                with ZipFile(BytesIO(packed)) as archive:
                    archive.extractall(folder / f"level_{level:g}")

    return write if PACKED_LOG in shards else write_nothing


def run_cocopp(results: Path, parameters: BenchmarkingParameters) -> FolderWriter:
    """cocopp's comparison of the algorithms, at each level."""

    def write(folder: Path) -> None:
        for level in sorted(results.glob("level_*")):
            postprocess(sorted(level.iterdir()), folder / level.name)

    return write if parameters.cocopp else write_nothing
