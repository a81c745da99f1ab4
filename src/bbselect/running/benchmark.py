"""Defines `bb.benchmark`, which runs any optimizers on any problems."""

import math
import warnings
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations, product
from typing import Any

import pandas as pd

from bbselect.errors import InputError, check_whole
from bbselect.optimizers.protocol import CompiledOptimizer, Solver
from bbselect.optimizers.registry import Algorithm, built_in, on_engine
from bbselect.problems.foreign import as_problems
from bbselect.problems.labels import problem_labels
from bbselect.problems.outliers import NO_OUTLIERS, Outliers
from bbselect.problems.protocol import ProblemLike
from bbselect.running.capacity import check_runs_fit
from bbselect.running.own_solver import OwnSolver
from bbselect.running.rounding import check_targets_are_resolved
from bbselect.running.runs import BEST_FOUND, Benchmark
from bbselect.running.targets import FINAL_TARGET, LARGEST_BUDGET

_OptimizerLike = str | CompiledOptimizer | Algorithm | OwnSolver | Solver


def benchmark(
    problems: Any,
    algorithms: _OptimizerLike | Iterable[_OptimizerLike],
    runs: int = 15,
    budget_factor: int = 2000,
    seed: int = 0,
    engine: str = "compiled",
    outliers: tuple[float, float] = NO_OUTLIERS,
    history: bool = False,
) -> pd.DataFrame:
    """Run each optimizer several times on each problem, and measure its progress.

    Progress is measured as precision: the best value so far, less the problem's optimal value. A
    run ends when its budget is spent or its precision reaches 1e-8. Where the optimal value is not
    known, every run uses its whole budget, and the best value that any run found takes its place.
    If that value is so large that rounding hides a target, no run counts as having reached it.

    Args:
        problems: One problem or several: a `Problem`, a `ManyAffine`, those of a `suite`, or
            problems and suites of ioh and cocoex as they are.
        algorithms: One optimizer or several: a built-in name, an optimizer with its settings, an
            `OwnSolver`, or a function `(objective, dimension, budget, seed)`.
        runs: How many times each optimizer runs on each problem.
        budget_factor: The budget of a run, in evaluations per dimension.
        seed: Seeds all runs. A run does not depend on which others are made beside it.
        engine: `compiled`, or `libraries` to run the built-in optimizers from their own packages.
        outliers: The share of points whose value is disturbed, and the share of those that look
            better than they are.
        history: Whether to add the column `history`, which holds for each run a Series of its
            improving values by evaluation.

    Returns:
        One row for each run. `problem` is the problem's position, and `aocc` the area over the
        convergence curve, from 0 to 1. `best_value` and `best_point` are the run's result.
        `precision` is measured against `reference_value`, which the column `reference` says is the
        `optimum` or the `best found`. The columns `hit_+2.0` to `hit_-8.0` give the evaluation
        that first reached a precision of ten to that power, or inf if none did. `suite`,
        `function`, `function_name`, `instance`, `budget_factor` and `outlier_level` tell `compare`
        which runs belong together.

    Raises:
        ValueError: If an argument cannot be used, or a solver of yours raises or misses its budget.

    Examples:
        >>> bowl = bb.Problem(lambda x: ((x - 30) ** 2).sum(), 0, 100, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, ["modcma", "RCobyla"], runs=3)
        >>> len(runs), bool((runs["precision"] <= 1e-8).all())
        (6, True)
        >>> np.round(runs["best_point"][0], 2)
        array([30., 30.])
    """
    is_many = isinstance(algorithms, Iterable) and not isinstance(algorithms, str)
    requested: Any = list(algorithms) if is_many else [algorithms]  # type: ignore[arg-type]
    chosen, problems = [_resolve(given, engine) for given in requested], as_problems(problems)
    _check_options(problems, [it for it in requested if isinstance(it, CompiledOptimizer)])
    _check(problems, chosen, runs, budget_factor)
    check_whole("seed", seed, least=-(2**63))
    outliers = _checked_outliers(outliers)
    rules = Benchmark(runs, budget_factor, seed, outliers, keeps_best=True, keeps_history=history)
    labels = problem_labels(problems)
    table = rules.table(problems, chosen).join(labels, on="problem")
    _warn_of_hidden_targets(problems, table)
    return table.assign(budget_factor=budget_factor, outlier_level=outliers.level)


def _warn_of_hidden_targets(problems: list[ProblemLike], table: pd.DataFrame) -> None:
    least = table[table["reference"] == BEST_FOUND].groupby("problem")[["best_value", "precision"]]
    for position, value, precision in least.min().itertuples():
        if FINAL_TARGET < precision < math.inf:
            warnings.warn(
                f"The best value found on {problems[position]!r} is {value:g}, where "
                f"floating-point numbers lie {precision:.2g} apart, so no finer precision counts "
                "as reached. Leave any large constant out of the function.",
                RuntimeWarning,
                stacklevel=3,
            )


def _resolve(given: _OptimizerLike, engine: str) -> Algorithm | OwnSolver:
    if isinstance(given, str):
        return built_in(given, engine)
    if isinstance(given, CompiledOptimizer):
        return on_engine(given, engine)
    if isinstance(given, type) and issubclass(given, CompiledOptimizer):
        raise InputError(f"Write {given.__name__}() with brackets, and any options inside them.")
    if isinstance(given, Algorithm | OwnSolver):
        return given
    if callable(given):
        return OwnSolver(getattr(given, "__name__", type(given).__name__), given)
    raise InputError(f"An optimizer is a name or a function, not {given!r}.")


def _checked_outliers(given: Any) -> Outliers:
    with suppress(TypeError, ValueError):
        outliers = Outliers(*map(float, given))
        if all(0 <= share <= 1 for share in outliers):
            return outliers
    raise InputError(f"outliers must be two shares from 0 to 1, such as (0.1, 0), not {given!r}.")


def _check_options(problems: list[ProblemLike], optimizers: list[CompiledOptimizer]) -> None:
    for optimizer, problem in product(optimizers, problems):
        try:
            optimizer.for_box(problem.box)
        except InputError as error:
            raise InputError(f"{optimizer.label} cannot run on {problem!r}. {error}") from None


def _check(
    problems: list[ProblemLike],
    algorithms: list[Algorithm | OwnSolver],
    runs: int,
    budget_factor: int,
) -> None:
    if not problems or not algorithms:
        raise InputError("Give at least one problem and one optimizer.")
    for name, count in Counter(algorithm.name for algorithm in algorithms).items():
        if count > 1 and any(isinstance(it, OwnSolver) and it.name == name for it in algorithms):
            raise InputError(f"Two optimizers are called {name}. Use OwnSolver(name, function).")
    for one, other in combinations(algorithms, 2):
        if (one.name, one.engine) == (other.name, other.engine) and one != other:
            raise InputError(f"Two optimizers are called {one.name}. Give one another `name=`.")
    if any(isinstance(it, OwnSolver) and it.timeout for it in algorithms):
        raise InputError("A time limit would end your own process. Pipelines have `run_timeout`.")
    for problem in problems:
        least = problem.least_value  # This raises if the problem hides its true values.
        check_targets_are_resolved(repr(problem), least)
    check_whole("runs", runs, least=1)
    check_whole("budget_factor", budget_factor, least=1)
    dimension = max(problem.dimension for problem in problems)
    if budget_factor * dimension > LARGEST_BUDGET:
        raise InputError(f"budget_factor times the dimension is at most {LARGEST_BUDGET:,}.")
    check_runs_fit(runs, len(problems), algorithms, dimension, budget_factor * dimension)
