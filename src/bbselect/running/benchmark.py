"""Run algorithms on MA-BBOB problems, on either engine."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError, check_whole
from bbselect.optimizers.protocol import Solver
from bbselect.optimizers.registry import Algorithm, CompiledAlgorithm, built_in
from bbselect.problems.library import ioh_problem
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.outliers import Outliers, disturb
from bbselect.running.capacity import check_runs_fit
from bbselect.running.driver import NO_OUTLIERS, run_compiled
from bbselect.running.own_solver import OwnSolver, SolverError
from bbselect.running.recorders import Probe, Progress
from bbselect.running.runs import run_seeds, runs_table
from bbselect.running.solvers import run_solver
from bbselect.running.targets import LARGEST_BUDGET

_Entrant = str | Algorithm | OwnSolver | Solver


def benchmark(
    problems: ManyAffine | Iterable[ManyAffine],
    algorithms: _Entrant | Iterable[_Entrant],
    runs: int = 15,
    budget_factor: int = 2000,
    seed: int = 0,
    engine: str = "compiled",
    outliers: Outliers = NO_OUTLIERS,
) -> pd.DataFrame:
    """Run each algorithm on each problem, for `budget_factor` evaluations a dimension.

    An algorithm is a built-in name, a function `(objective, dimension, budget, seed)`, or an
    `OwnSolver`. A function that raises, or does not use exactly its budget, is a `ValueError`.

    Returns one row a run: `problem` (its position), `algorithm`, `engine`, `run`, `aocc`,
    `precision`, `evaluations`, and the evaluation that first hit each target, `hit_+2.0` to
    `hit_-8.0` by its exponent (inf if none did). A run ends early at a precision of 1e-8.
    """
    problems = list(problems) if isinstance(problems, Iterable) else [problems]
    is_many = isinstance(algorithms, Iterable) and not isinstance(algorithms, str)
    entrants: Any = algorithms if is_many else [algorithms]
    chosen = [_resolve(entrant, engine) for entrant in entrants]
    _check(problems, chosen, runs, budget_factor)
    labels, results = [], []
    for position, problem in enumerate(problems):
        for algorithm in chosen:
            seeds = run_seeds(seed, problem.key, algorithm.name, runs)
            budget = budget_factor * problem.dimension
            results.append(_run(algorithm, problem, budget, seeds, outliers))
            labels.append((position, algorithm.name, algorithm.engine))
    return runs_table(pd.DataFrame(labels, columns=["problem", "algorithm", "engine"]), results)


def benchmark_by_name(
    problems: Mapping[str, ManyAffine],
    algorithm: Algorithm | OwnSolver,
    labels: Mapping[str, Any],
    **settings: Any,
) -> pd.DataFrame:
    """The rows of one shard: runs on named problems of one dimension, with `labels` as columns."""
    table = benchmark(problems.values(), [algorithm], **settings)
    table["problem"] = table["problem"].map(dict(enumerate(problems)))
    table.insert(0, "dimension", next(iter(problems.values())).dimension)
    return table.assign(**labels)


def _resolve(entrant: _Entrant, engine: str) -> Algorithm | OwnSolver:
    if isinstance(entrant, str):
        return built_in(entrant, engine)
    if isinstance(entrant, Algorithm | OwnSolver):
        return entrant
    if callable(entrant):
        return OwnSolver(getattr(entrant, "__name__", type(entrant).__name__), entrant)
    raise InputError(f"An algorithm is a name or a function, not {entrant!r}.")


def _check(
    problems: list[ManyAffine],
    algorithms: list[Algorithm | OwnSolver],
    runs: int,
    budget_factor: int,
) -> None:
    if not problems or not algorithms:
        raise InputError("Give at least one problem and one algorithm.")
    for name, count in Counter(algorithm.name for algorithm in algorithms).items():
        if count > 1 and any(isinstance(it, OwnSolver) and it.name == name for it in algorithms):
            raise InputError(f"Two algorithms are called {name}. Use OwnSolver(name, function).")
    for problem in problems:
        if not isinstance(problem, ManyAffine):
            raise InputError(f"Problems must be ManyAffine, not {type(problem).__name__}.")
    check_whole("runs", runs, least=1)
    check_whole("budget_factor", budget_factor, least=1)
    dimension = max(problem.dimension for problem in problems)
    if budget_factor * dimension > LARGEST_BUDGET:
        raise InputError(f"budget_factor times the dimension is at most {LARGEST_BUDGET:,}.")
    check_runs_fit(runs, len(problems), algorithms, dimension, budget_factor * dimension)


def _run(
    algorithm: Algorithm | OwnSolver,
    problem: ManyAffine,
    budget: int,
    seeds: list[int],
    outliers: Outliers,
) -> Progress:
    if isinstance(algorithm, CompiledAlgorithm):
        return run_compiled(algorithm.load(), problem, budget, seeds, outliers)
    probe = _ioh_probe(problem, outliers)
    try:
        return run_solver(algorithm.load(), probe, problem.dimension, budget, seeds)
    except SolverError as error:
        raise SolverError(f"{algorithm.name} failed: {error}") from error.__cause__


def _ioh_probe(problem: ManyAffine, outliers: Outliers) -> Probe:
    function = ioh_problem(problem)

    def probe(point: Floats) -> tuple[float, float]:
        value = function(point)
        if not outliers.level:
            return value, value
        observed = np.empty(1)
        disturb(outliers, np.array([point]), np.array([value]), observed)
        return value, float(observed[0])

    return probe
