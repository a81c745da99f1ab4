"""`bb.minimize`: find the least value of a function in a box."""

import math
from dataclasses import replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bbselect.advice.calls import Function, calling
from bbselect.advice.evaluator import Callback, Evaluator
from bbselect.advice.history import History, Result
from bbselect.advice.search import Search
from bbselect.advice.settings import (
    check_auto_dimension,
    check_budget,
    check_flag,
    check_seed,
    dimension_of,
    start_point,
)
from bbselect.advice.space import Space
from bbselect.arrays import Floats
from bbselect.errors import InputError, unknown
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.auto.optimizer import Auto
from bbselect.optimizers.names import AUTO
from bbselect.optimizers.options import whole_number
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.optimizers.registry import BUILT_IN, built_in, on_engine
from bbselect.problems.protocol import check_is_function

_MOST_WORKERS = 1024
_OUT_OF_ORDER = 2
_STOPPED_BY_CALLBACK = 99  # SciPy's status


def minimize(
    f: Function,
    lower: ArrayLike,
    upper: ArrayLike,
    budget: int = 2000,
    x0: ArrayLike | None = None,
    seed: int = 0,
    method: str | CompiledOptimizer = AUTO,
    log: ArrayLike = False,
    maximize: bool = False,
    target: float | None = None,
    sample: Any = None,
    workers: int = 1,
    vectorized: bool = False,
    journal: PathLike[str] | str | None = None,
    callback: Callback | None = None,
) -> Result:
    """Find the least value of a function in a box, choosing among optimizers as the run goes.

    Args:
        f: Takes a point, an array of shape (d,), and returns a number. A call that raises, or
            returns no finite number, is a failure and costs that evaluation only.
        lower: The lower bounds: one for each coordinate, or one number for all.
        upper: The upper bounds, likewise. Equal bounds fix a coordinate.
        budget: The most evaluations of `f`, including those that `journal` already holds.
        x0: A point to evaluate first and to search from.
        seed: Seeds the search. The same arguments give the same run.
        method: `auto`, the name of another compiled optimizer, or one with options, such as
            `bb.ModularCMA(sigma0=1)`.
        log: Whether to search on a log scale: one flag, or one for each coordinate.
        maximize: Whether higher values are better.
        target: The run stops at a value that is at least this good. It does not guide the search.
        sample: Earlier evaluations: a pair `(points, values)`, a DataFrame such as a result's
            `history`, or a file. Three are repeated, and values of another function are refused.
        workers: How many processes evaluate `f` at the same time. -1 means one for each core.
        vectorized: Whether `f` takes an array (n, d) of points and returns their n values.
        journal: A CSV file that gets each value as it arrives. Call again to resume from it.
        callback: Is called after each batch as `callback(x)` with the best point or, if its
            parameter is named `intermediate_result`, with the result so far. It may raise
            `StopIteration` to end the run.

    Returns:
        A SciPy `OptimizeResult`. `x` is the best point and `fun` its value. `nfev` counts the
        evaluations, `nfail` those that failed, and `error` is the first exception that `f` raised.
        `message` says why the run ended. `history` is a DataFrame with a row for each evaluation:
        the point, its value `y`, the `best` value so far, and the `solver` that chose it.

    Raises:
        ValueError: If an argument cannot be used. If `f` always fails, its own error is raised.

    Examples:
        >>> def rosenbrock(x):
        ...     return 100 * (x[1] - x[0] ** 2) ** 2 + (1 - x[0]) ** 2
        >>> result = bb.minimize(rosenbrock, lower=[-2, -2], upper=[2, 2], budget=2000)
        >>> result.x.round(3), result.nfev
        (array([1., 1.]), 2000)
        >>> list(result.history.columns)
        ['x1', 'x2', 'y', 'best', 'solver']
    """
    _check_callables(f, callback)
    budget, seed = check_budget("budget", budget), check_seed("seed", seed)
    maximize, vectorized = check_flag("maximize", maximize), check_flag("vectorized", vectorized)
    target_loss, workers = _target_loss(target, maximize), _worker_count(workers)
    optimizer = _optimizer(method)
    x0 = optimizer.x0 if x0 is None else x0
    # Samples and journals need pandas, which is slow to import, so their modules load on demand.
    earlier = log_file = None
    if sample is not None:
        from bbselect.advice.earlier import Sample

        earlier = Sample.read(sample)
    space = Space.of(lower, upper, log, earlier.dimension if earlier else dimension_of(x0))
    start = start_point(x0, space)
    optimizer = _fitted(optimizer, space, start, _width(space, budget, workers, vectorized))
    history = History(space.dimension, maximize)
    points, values = earlier.inside(space) if earlier else history.arrays(0)
    if journal is not None:
        from bbselect.advice.run_journal import RunJournal

        version = on_engine(optimizer).version
        run = fingerprint(version, budget, seed, start, space.is_log, maximize, points, values)
        log_file = RunJournal(_path(journal), space, run)

    with calling(f, workers, vectorized) as call:
        is_serial = workers == 1 and not vectorized
        evaluator = Evaluator(call, history, budget, target_loss, is_serial, log_file, callback)
        if earlier or log_file:
            from bbselect.advice.resuming import resume

            resume(evaluator, space, earlier, log_file)
        spent, replayed = (log_file.earlier, log_file.values_to_replay()) if log_file else (0, {})
        before_search = log_file.before_search if log_file and replayed else history.count
        known = _known(history, before_search, points, np.asarray(values))
        solver = method if isinstance(method, str) else type(method).__name__
        search = Search(space, evaluator, start, solver, replayed)
        try:
            if not evaluator.is_over:
                search.run(optimizer, budget - spent, seed, *known)
        except BaseException as interruption:
            _attach_result(interruption, history, journal)
            raise
    evaluator.raise_if_all_failed()
    return _result(evaluator)


def _known(history: History, count: int, points: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Join a sample with the history's first evaluations, of which one must be the best.

    A sample's value may be rounded down, and the search could then never improve on it.
    """
    own_points, own_values = history.arrays(count)
    is_worse = history.sign * values > np.fmin.reduce(history.sign * own_values, initial=np.inf)
    return np.vstack([points[is_worse], own_points]), np.append(values[is_worse], own_values)


def _check_callables(f: Any, callback: Any) -> None:
    check_is_function(f)
    if not (callback is None or callable(callback)):
        raise InputError(f"callback must be a function, not a {type(callback).__name__}.")


def _target_loss(target: Any, maximize: bool) -> float:
    if target is None:
        return -math.inf
    if not isinstance(target, Real) or not math.isfinite(target):
        raise InputError(f"target must be a finite number, not {target!r}.")
    return -float(target) if maximize else float(target)


def _worker_count(workers: Any) -> int:
    if isinstance(workers, Real) and workers == -1:
        from joblib import cpu_count

        return cpu_count()
    return whole_number(1, _MOST_WORKERS)("workers", workers)


def _path(journal: Any) -> Path:
    if not isinstance(journal, PathLike | str):
        raise InputError(f"journal must be the path of a file, not {journal!r}.")
    if Path(journal).suffix.lower() in (".parquet", ".xlsx"):
        raise InputError(f"A journal is a CSV file, so {journal} needs another suffix.")
    return Path(journal).expanduser()


def _optimizer(method: Any) -> Any:
    if isinstance(method, CompiledOptimizer):
        return method
    if not isinstance(method, str):
        raise InputError(
            f'method must be a name such as "auto", or an optimizer such as bb.ModularCMA(), not '
            f"{method!r}."
        )
    if method not in (names := [AUTO, *BUILT_IN]):
        raise unknown("method", method, names)
    return built_in(method).load()


def _width(space: Space, budget: int, workers: int, vectorized: bool) -> int:
    """How many points to ask for at a time. Wider batches leave fewer steps to learn from."""
    if not vectorized:
        return workers
    affordable = min(max(budget // (50 * max(space.searched.dimension, 1)), 4), 64)
    return -(-affordable // workers) * workers


def _fitted(
    optimizer: CompiledOptimizer, space: Space, start: Any, width: int
) -> CompiledOptimizer:
    """Check that the optimizer suits the box, and tell `auto` how wide its batches should be."""
    optimizer = replace(optimizer, x0=None)  # the search maps the start into its own box
    if isinstance(optimizer, Auto):
        check_auto_dimension(space)
        return replace(optimizer, width=max(width, optimizer.width))
    if getattr(optimizer, "population", None) and not (space.is_plain and start is None):
        raise InputError("A given population cannot be used with x0, log or fixed coordinates.")
    if space.searched.dimension:
        optimizer.for_box(space.searched)
    return optimizer


def _attach_result(interruption: BaseException, history: History, journal: Any) -> None:
    """Whatever ends the run early, such as Ctrl-C, takes its evaluations along."""
    if history.best_loss < math.inf:
        result = history.result(success=False, message="The run was interrupted.")
        vars(interruption).setdefault("result", result)
        resuming = f" Call again to resume from {journal}." if journal else ""
        interruption.add_note(
            f"The best of {result.nfev:,} evaluations is f({result.x.tolist()}) = {result.fun!r}. "
            f"This exception's `result` holds them all.{resuming}"
        )


def _result(evaluator: Evaluator) -> Result:
    history, status = evaluator.history, 0
    if history.best_loss <= evaluator.target_loss:
        message = "The target is reached."
    elif evaluator.is_stopped:
        message, status = "The callback raised StopIteration.", _STOPPED_BY_CALLBACK
    elif evaluator.is_out_of_order:
        message, status = "f has stopped working, even at the best point.", _OUT_OF_ORDER
    else:
        is_spent = history.count >= evaluator.budget
        message = "The budget is spent." if is_spent else "There is nothing left to search."
        if evaluator.target_loss > -math.inf:
            message, status = f"{message} The target is not reached.", 1
    if history.failures:
        message += f" {history.failures:,} of {history.count:,} evaluations failed."
    if evaluator.error is not None:
        message += f" The first error was {evaluator.error!r}."
    fields = {"nit": evaluator.batches, "error": evaluator.error}
    return history.result(message=message, success=status == 0, status=status, **fields)
