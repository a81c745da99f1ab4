"""Plan the runs, and pass their results on to the report and to other programs' formats."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd

from bbselect.assessment.numbered_problems import MA_BBOB, numbered_problems
from bbselect.datasets.folders import FolderWriter, write_nothing
from bbselect.errors import InputError
from bbselect.formats.benchmark_folders import export_runs, unpack_coco_logs, write_cocopp_pages
from bbselect.pipelines.benchmarking.parameters import BenchmarkingParameters
from bbselect.problems.library import spot_check
from bbselect.problems.outliers import Outliers
from bbselect.reports.benchmarking import page
from bbselect.reports.page import Section
from bbselect.running.shard_jobs import PACKED_LOG
from bbselect.workflow.coco_shards import coco_shards
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard


def plan_runs(parameters: BenchmarkingParameters, loaded: pd.DataFrame) -> list[Shard]:
    """Plan the runs of each optimizer, in each dimension and at each outlier level."""
    if not parameters.names:
        if loaded.empty:
            raise InputError("Give benchmarking.algorithms, result_folders, or both.")
        return []
    return [shard for d in parameters.dimensions for shard in _plan_dimension(parameters, d)]


def _plan_dimension(parameters: BenchmarkingParameters, dimension: int) -> Iterator[Shard]:
    suite, functions, instances = (
        parameters.suite,
        parameters.chosen_functions,
        parameters.instances,
    )
    runs, budget_factor, seed = parameters.runs, parameters.budget_factor, parameters.seed
    plan: partial[list[Shard]]
    if suite == MA_BBOB:
        problems = numbered_problems(dimension, functions, instances, parameters.mixtures, seed)
        for problem in list(problems.values())[:: len(instances)]:
            spot_check(problem)
        plan = partial(run_shards, problems)
    else:
        plan = partial(coco_shards, suite, functions, dimension, instances)
    for level, algorithm in product(parameters.outlier_levels, parameters.resolve()):
        outliers = Outliers(level, parameters.good_outlier_share if level else 0.0)
        labels = {"suite": suite, "outlier_level": level}
        yield from plan(algorithm, runs, budget_factor, seed, outliers, labels=labels)


def write_sections(
    runs: pd.DataFrame, parameters: BenchmarkingParameters, versions: Mapping[str, str]
) -> list[Section]:
    return page.write_sections(runs, parameters.model_dump(), versions)


def compose_page(
    sections: list[Section], figures: Mapping[str, bytes], parameters: BenchmarkingParameters
) -> str:
    if not parameters.names:
        return page.compose_loaded_page(sections, figures)
    return page.compose_page(
        sections,
        figures,
        suite=parameters.suite,
        budget_factor=parameters.budget_factor,
        instances=len(parameters.instances),
        runs=parameters.runs,
        outlier_levels=len(parameters.outlier_levels),
    )


def unpack_coco_folders(shards: pd.DataFrame) -> FolderWriter:
    return partial(unpack_coco_logs, shards) if PACKED_LOG in shards else write_nothing


def run_cocopp(logs: Path, parameters: BenchmarkingParameters) -> FolderWriter:
    return partial(write_cocopp_pages, logs) if parameters.cocopp else write_nothing


def export_benchmark(runs: pd.DataFrame, parameters: BenchmarkingParameters) -> FolderWriter:
    return partial(export_runs, runs) if parameters.export else write_nothing
