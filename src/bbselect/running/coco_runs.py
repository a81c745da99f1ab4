"""Run an algorithm on one of COCO's functions, with our drivers and COCO's log."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from bbselect.optimizers.registry import Algorithm, CompiledAlgorithm
from bbselect.problems.coco import CocoFunction, Experiment
from bbselect.problems.outliers import Outliers
from bbselect.running.driver import run_on_probe
from bbselect.running.own_solver import OwnSolver
from bbselect.running.recorders import Probe, Progress
from bbselect.running.runs import run_seeds, runs_table
from bbselect.running.solvers import run_solver
from bbselect.running.targets import FINAL_TARGET


def run_on_coco(
    function: CocoFunction,
    algorithm: Algorithm | OwnSolver,
    runs: int,
    budget_factor: int,
    seed: int,
    outliers: Outliers,
    algorithm_id: str,
) -> tuple[pd.DataFrame, Mapping[str, bytes]]:
    """A row a run, as `benchmark` gives but by `instance`, and the files that COCO wrote.

    `algorithm_id` names the algorithm in those files, and must be a single word.
    """
    dimension, labels, results = function.dimension, [], []
    with TemporaryDirectory() as scratch:
        experiment = Experiment(function, outliers, algorithm_id, Path(scratch))
        for instance in function.instances:
            key = f"{function.suite} {function.function} {dimension} {instance}"
            for run_seed in run_seeds(seed, key, algorithm.name, runs):
                with experiment.run(instance, FINAL_TARGET) as probe:
                    budget = budget_factor * dimension
                    results.append(_run(algorithm, probe, dimension, budget, run_seed))
                labels.append((instance, algorithm.name, algorithm.engine))
        files = {
            file.relative_to(experiment.folder).as_posix(): file.read_bytes()
            for file in sorted(experiment.folder.rglob("*.*"))
        }
    table = runs_table(pd.DataFrame(labels, columns=["instance", "algorithm", "engine"]), results)
    return table.assign(run=table.groupby("instance").cumcount()), files


def _run(
    algorithm: Algorithm | OwnSolver, probe: Probe, dimension: int, budget: int, seed: int
) -> Progress:
    if isinstance(algorithm, CompiledAlgorithm):
        return run_on_probe(algorithm.load(), probe, dimension, budget, [seed])
    return run_solver(algorithm.load(), probe, dimension, budget, [seed])
