"""Feed a compiled optimizer with values until its runs are over."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numba
import numpy as np

from bbselect.jit.decorators import lean_kernel
from bbselect.optimizers.protocol import CompiledOptimizer, Objective
from bbselect.problems.many_affine import ManyAffine, evaluate
from bbselect.problems.outliers import Outliers, disturb
from bbselect.running.lockstep import Batch, empty_batch, stepper
from bbselect.running.recorders import Probe, Progress, no_progress

NO_OUTLIERS = Outliers()


def run_compiled(
    optimizer: CompiledOptimizer,
    problem: ManyAffine,
    budget: int,
    seeds: Sequence[int],
    outliers: Outliers = NO_OUTLIERS,
) -> Progress:
    """One run per seed on an MA-BBOB problem, without leaving compiled code."""
    state, batch, progress = _prepare(optimizer, problem.dimension, budget, seeds)
    step = stepper(optimizer)
    data = (state, batch, progress, problem.mixture, Outliers(*map(float, outliers)))
    _linked_loop(step, tuple(map(numba.typeof, data)))(step, evaluate, disturb, *data)
    return progress


def run_on_probe(
    optimizer: CompiledOptimizer, probe: Probe, dimension: int, budget: int, seeds: Sequence[int]
) -> Progress:
    """One run per seed, in Python. The batch that hits the last target is evaluated whole."""
    state, batch, progress = _prepare(optimizer, dimension, budget, seeds)
    step = stepper(optimizer)
    while size := step(state, batch, progress):
        for row in range(size):
            batch.precisions[row], batch.observed[row] = probe(batch.points[row].copy())
    return progress


def run_on_callable(
    optimizer: CompiledOptimizer,
    objective: Objective,
    dimension: int,
    budget: int,
    seeds: Sequence[int],
) -> Progress:
    """One run per seed on any function whose least value is 0."""
    return run_on_probe(optimizer, lambda x: (y := objective(x), y), dimension, budget, seeds)


def _prepare(
    optimizer: CompiledOptimizer, dimension: int, budget: int, seeds: Sequence[int]
) -> tuple[Any, Batch, Progress]:
    state = optimizer.start(np.array(seeds, np.uint64), dimension, budget)
    batch = empty_batch(len(seeds), optimizer.largest_batch(dimension, budget), dimension)
    return state, batch, no_progress(len(seeds), budget)


def _loop(
    step: Any,
    evaluate: Any,
    disturb: Any,
    state: Any,
    batch: Batch,
    progress: Progress,
    mixture: Any,
    outliers: Outliers,
) -> None:
    size = step(state, batch, progress)
    while size > 0:
        points, precisions = batch.points[:size], batch.precisions[:size]
        evaluate(mixture, points, precisions)
        disturb(outliers, points, precisions, batch.observed[:size])
        size = step(state, batch, progress)


@cache
def _linked_loop(step: Any, types: tuple[Any, ...]) -> Callable[..., None]:
    """The loop, calling its kernels by pointer: the functions compile once, not per optimizer."""
    state, batch, progress, mixture, outliers = types
    points, values = numba.float64[:, ::1], numba.float64[::1]
    pointers = (
        numba.types.FunctionType(numba.int64(state, batch, progress)),
        numba.types.FunctionType(numba.void(mixture, points, values)),
        numba.types.FunctionType(numba.void(outliers, points, values, values)),
    )
    loop: Any = lean_kernel(_loop)
    return loop.compile(numba.void(*pointers, *types))
