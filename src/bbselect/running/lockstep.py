"""Advance all runs of a compiled optimizer together, so that their points are evaluated at once."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numba

from bbselect.arrays import Floats, Ints
from bbselect.jit.callables import POINTS, VALUES, overload_of, pointer, type_of
from bbselect.jit.decorators import lean_kernel
from bbselect.jit.lookups import with_fast_lookup
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.problems.protocol import Kernel
from bbselect.running.evaluation import Workspace, has_room, measure, observe

_POINTS_PER_CALL = 2**20  # Python can react to Ctrl-C only between two calls.


def advance(optimizer: CompiledOptimizer, state: Any, kernel: Kernel, workspace: Workspace) -> bool:
    """Advance the runs by many steps, or until the log is full. Return whether all are over."""
    step, data = _step_kernel(optimizer.ask, optimizer.tell), (state, kernel.data, workspace)
    loop = _compiled_loop(*map(type_of, data))
    return loop(*map(with_fast_lookup, (step, kernel.function, observe)), *data)


def compiled_step(optimizer: CompiledOptimizer, state: Any) -> Callable[..., int]:
    """The step that `advance` repeats, for a caller that evaluates the points by itself.

    It takes `(state, counts, allowed, points, told)`, and does not check their types.
    """
    step = _step_kernel(optimizer.ask, optimizer.tell)
    return overload_of(step, _step_pointer(type_of(state)).signature)


@cache
def kernel_pointer_types(data: Any, workspace: Any) -> tuple[Any, Any]:
    """Return the Numba types of the `evaluate` and `observe` arguments of `measure`."""
    batch, progress, log, _, outliers = workspace
    return (
        pointer(numba.void, data, POINTS, VALUES),
        pointer(numba.void, batch, progress, log, outliers, numba.int64),
    )


@cache
def _step_kernel(ask: Any, tell: Any) -> Callable[..., int]:
    """Return a kernel that tells the optimizer a batch's values and asks it for the next batch.

    The kernel returns the number of new points.
    """

    def step(state: Any, counts: Ints, allowed: Ints, points: Floats, told: Floats) -> int:
        first = 0
        for run in range(len(counts)):
            end = first + counts[run]
            if end > first and allowed[run] > 0:
                for row in range(first, end):
                    if not told[row] > -math.inf:
                        told[row] = math.inf
                tell(state, run, told[first:end])
            first = end
        size = 0
        for run in range(len(counts)):
            counts[run] = min(ask(state, run, points[size:]), allowed[run]) if allowed[run] else 0
            if counts[run] == 0:
                allowed[run] = 0
            size += counts[run]
        return size

    return lean_kernel(step)


def _loop(
    step: Any, evaluate: Any, observe: Any, state: Any, data: Any, workspace: Workspace
) -> bool:
    batch, done = workspace.batch, 0
    while done < _POINTS_PER_CALL and has_room(workspace):
        size = step(state, batch.counts, workspace.progress.allowed, batch.points, batch.told)
        if size == 0:
            return True
        measure(evaluate, data, observe, workspace, size)
        done += size
    return False


@cache
def _compiled_loop(state: Any, data: Any, workspace: Any) -> Callable[..., bool]:
    """Compile the loop for these types.

    It calls its kernels by pointer, so a problem is compiled once and not for each optimizer.
    """
    step = _step_pointer(state)
    signature = numba.boolean(step, *kernel_pointer_types(data, workspace), state, data, workspace)
    return overload_of(lean_kernel(_loop), signature)


@cache
def _step_pointer(state: Any) -> Any:
    counts = numba.int64[::1]
    return pointer(numba.int64, state, counts, counts, POINTS, VALUES)
