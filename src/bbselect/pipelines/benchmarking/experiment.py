"""Plan the runs as shards, and gather them with those of earlier experiments."""

from itertools import product
from typing import Any

import pandas as pd

from bbselect.assessment.function_groups import FIRST_MIXTURE, function_name
from bbselect.errors import InputError
from bbselect.formats.extras import require
from bbselect.pipelines.benchmarking.coco_shards import coco_shards
from bbselect.pipelines.benchmarking.parameters import MA_BBOB, BenchmarkingParameters
from bbselect.problems.library import spot_check
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.outliers import Outliers
from bbselect.problems.sampling import random_problem, rescaled_bbob
from bbselect.running.targets import HITTING_TIME_COLUMNS
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard

LOADED = "loaded"  # in place of an engine
_COLUMNS = [
    *("suite", "outlier_level", "dimension", "function", "function_name", "instance"),
    *("algorithm", "engine", "run", "aocc", "precision", "evaluations", *HITTING_TIME_COLUMNS),
    *("source", "skips_improvements"),
]


def plan_runs(parameters: BenchmarkingParameters, loaded: pd.DataFrame) -> list[Shard]:
    if parameters.cocopp:
        require("cocopp", "benchmarking.cocopp")
    if parameters.export:
        require("arff", "benchmarking.export")
    if not parameters.names:
        if loaded.empty:
            raise InputError("Give benchmarking.algorithms, result_folders, or both.")
        return []
    plan = _many_affine_shards if parameters.suite == MA_BBOB else coco_shards
    shards: list[Shard] = []
    for dimension, level in product(parameters.dimensions, parameters.outlier_levels):
        labels = {"suite": parameters.suite, "outlier_level": level}
        outliers = Outliers(level, parameters.good_outlier_share if level else 0.0)
        shards += plan(parameters, dimension, outliers, labels)
    return shards


def _many_affine_shards(
    parameters: BenchmarkingParameters, dimension: int, outliers: Outliers, labels: dict[str, Any]
) -> list[Shard]:
    problems = _many_affine_problems(parameters, dimension)
    settings = (parameters.runs, parameters.budget_factor, parameters.seed, outliers)
    shards: list[Shard] = []
    for algorithm in parameters.resolve():
        shards += run_shards(problems, algorithm, *settings, labels=labels)
    if outliers.level == parameters.outlier_levels[0]:  # once a dimension
        for problem in list(problems.values())[:: len(parameters.instances)]:
            spot_check(problem)
    return shards


def _many_affine_problems(
    parameters: BenchmarkingParameters, dimension: int
) -> dict[str, ManyAffine]:
    """Named "function instance". Each mixture is a function of its own, with one instance."""
    pairs = product(parameters.chosen_functions, parameters.instances)
    return {f"{f} {i}": rescaled_bbob(dimension, f, i) for f, i in pairs} | {
        f"{FIRST_MIXTURE * k + number} 1": random_problem(dimension, k, number, parameters.seed)
        for k, count in parameters.mixtures.items()
        for number in range(count)
    }


def gather_runs(shards: pd.DataFrame, loaded: pd.DataFrame) -> pd.DataFrame:
    """One table of all runs. Loaded ones have a `source`, but no AOCC and no outlier level."""
    if "problem" in shards:
        numbers = shards["problem"].str.split(expand=True).astype(int)
        shards = shards.assign(function=numbers[0], instance=numbers[1])
    if not shards.empty:
        names = list(map(function_name, shards["suite"], shards["function"]))
        shards = shards.assign(function_name=names, source="", skips_improvements=False)
    if not loaded.empty:
        loaded = _told_apart(loaded, taken=set(shards.get("algorithm", ())))
        same_problem = loaded.groupby(["suite", "algorithm", "dimension", "function", "instance"])
        loaded = loaded.assign(engine=LOADED, run=same_problem.cumcount())
    runs = pd.concat([part for part in (shards, loaded) if not part.empty], ignore_index=True)
    return runs.reindex(columns=_COLUMNS)


def _told_apart(loaded: pd.DataFrame, taken: set[str]) -> pd.DataFrame:
    """Mark a loaded algorithm that has the name of one that was run here."""
    names = set(loaded["algorithm"])
    renamed = {}
    for name in sorted(names & taken):
        label = f"{name} ({LOADED})"
        while label in names | taken:
            label += "'"
        renamed[name] = label
    return loaded.replace({"algorithm": renamed})
