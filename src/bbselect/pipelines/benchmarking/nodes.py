"""Plan the runs, and pass their results on to the report and to other programs' formats."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd

from bbselect.assessment.numbered_problems import numbered_problems
from bbselect.assessment.suite_results import check_focus
from bbselect.datasets.folders import FolderWriter, write_nothing
from bbselect.errors import InputError
from bbselect.formats.benchmark_folders import export_runs, unpack_coco_logs, write_cocopp_pages
from bbselect.formats.packed_logs import PACKED_LOG
from bbselect.pipelines.benchmarking.parameters import BenchmarkingParameters
from bbselect.problems.coco import SUITES as COCO_SUITES
from bbselect.problems.library import spot_check
from bbselect.problems.outliers import Outliers
from bbselect.problems.table import MA_BBOB
from bbselect.reports.benchmarking import page
from bbselect.reports.page import Section
from bbselect.reports.style import Figures
from bbselect.running.suite_table import suite_problems
from bbselect.workflow.coco_shards import coco_shards
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard
from bbselect.workflow.suite_shards import search_shards

_Plan = partial[list[Shard]]  # takes an optimizer and the conditions of its runs


def list_problems(parameters: BenchmarkingParameters) -> list[Shard]:
    """Plan to list the problems of each suite besides MA-BBOB and COCO's."""
    return [part.listing for part in parameters.listed_parts]


def search_benchmark(listed: pd.DataFrame, parameters: BenchmarkingParameters) -> list[Shard]:
    """Plan a search on each problem whose least value is not known."""
    return search_shards(listed, parameters.listed_parts)


def plan_runs(
    parameters: BenchmarkingParameters, loaded: pd.DataFrame, listed: pd.DataFrame | None = None
) -> list[Shard]:
    """Plan the runs of each optimizer, on each suite, in each dimension and at each level."""
    names = {*parameters.names, *loaded.get("algorithm", ())}
    check_focus(parameters.comparison.focus, names)
    if not parameters.names:
        if loaded.empty:
            raise InputError("Give benchmarking.algorithms, result_folders, or both.")
        return []
    budget_factor = parameters.budget_factor
    conditions = parameters.runs, budget_factor, parameters.seed
    shards = []
    for suite, plan in _plans(parameters, listed):
        for level, algorithm in product(parameters.outlier_levels, parameters.algorithms_on(suite)):
            outliers = Outliers(level, parameters.good_outlier_share if level else 0.0)
            labels = {"suite": suite, "outlier_level": level, "budget_factor": budget_factor}
            shards += plan(algorithm, *conditions, outliers, labels=labels)
    return shards


def _plans(
    parameters: BenchmarkingParameters, listed: pd.DataFrame | None
) -> Iterator[tuple[str, _Plan]]:
    """Yield a suite's name with a way to plan runs on it, for each of its dimensions."""
    for part in parameters.parts:
        if (suite := part.suite.name) not in (MA_BBOB, *COCO_SUITES):
            assert listed is not None
            for _, rows in listed[listed["suite"] == suite].groupby("dimension"):
                yield suite, partial(run_shards, suite_problems(rows))
            continue
        chosen = part.chosen()
        functions = sorted({it.function.number for it in chosen})
        instances = list(dict.fromkeys(it.instance for it in chosen))
        for d in sorted({it.dimension for it in chosen}):
            if suite in COCO_SUITES:
                log = parameters.keeps_log(suite)
                yield suite, partial(coco_shards, suite, functions, d, instances, keeps_log=log)
                continue
            mixtures, seed = parameters.mixtures, parameters.seed
            problems = numbered_problems(d, functions, instances, mixtures, seed)
            for problem in list(problems.values())[:: len(instances)]:
                spot_check(problem)
            yield suite, partial(run_shards, problems)


def write_sections(
    runs: pd.DataFrame,
    parameters: BenchmarkingParameters,
    versions: Mapping[str, str],
    listed: pd.DataFrame | None = None,
    virtual_bests: pd.DataFrame | None = None,
) -> list[Section]:
    return page.write_sections(runs, parameters.model_dump(), versions, listed, virtual_bests)


def compose_page(
    sections: list[Section], figures: Figures, parameters: BenchmarkingParameters
) -> str:
    if not parameters.names:
        return page.compose_loaded_page(sections, figures)
    return page.compose_page(
        sections,
        figures,
        suites=parameters.suite_names,
        budget_factor=parameters.budget_factor,
        runs=parameters.runs,
    )


def unpack_coco_folders(shards: pd.DataFrame) -> FolderWriter:
    return partial(unpack_coco_logs, shards) if PACKED_LOG in shards else write_nothing


def run_cocopp(logs: Path, parameters: BenchmarkingParameters) -> FolderWriter:
    return partial(write_cocopp_pages, logs) if parameters.cocopp else write_nothing


def export_benchmark(runs: pd.DataFrame, parameters: BenchmarkingParameters) -> FolderWriter:
    return partial(export_runs, runs) if parameters.export else write_nothing
