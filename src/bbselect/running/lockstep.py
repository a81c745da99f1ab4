"""Advance all runs of a compiled optimizer together, so that their points are evaluated at once."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numba

from bbselect.arrays import Floats, Ints
from bbselect.jit.callables import POINTS, VALUES, overload_of, pointer, type_of
from bbselect.jit.decorators import lean_kernel
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.problems.protocol import Kernel
from bbselect.running.evaluation import Books, has_room, measure, observe

_POINTS_PER_CALL = 2**20  # so that Ctrl-C is heard within a moment


def advance(optimizer: CompiledOptimizer, state: Any, kernel: Kernel, books: Books) -> bool:
    """Go on for a while, or until the log is full. Returns whether all runs are over."""
    step, data = _stepper(optimizer.ask, optimizer.tell), (state, kernel.data, books)
    loop = _linked_loop(*map(type_of, data))
    return loop(step, kernel.function, observe, *data)


@cache
def measuring_pointers(data: Any, books: Any) -> tuple[Any, Any]:
    """The types of the `evaluate` and `observe` that `measure` takes, from those of its data."""
    batch, tally, log, _, outliers = books
    return (
        pointer(numba.void, data, POINTS, VALUES),
        pointer(numba.void, batch, tally, log, outliers, numba.int64),
    )


@cache
def _stepper(ask: Any, tell: Any) -> Callable[..., int]:
    """The kernel that tells the evaluated batch, refills it, and returns its new size."""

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


def _loop(step: Any, evaluate: Any, observe: Any, state: Any, data: Any, books: Books) -> bool:
    batch, done = books.batch, 0
    while done < _POINTS_PER_CALL and has_room(books):
        size = step(state, batch.counts, books.tally.allowed, batch.points, batch.told)
        if size == 0:
            return True
        measure(evaluate, data, observe, books, size)
        done += size
    return False


@cache
def _linked_loop(state: Any, data: Any, books: Any) -> Callable[..., bool]:
    """The loop calls its kernels by pointer, so a problem compiles once, not per optimizer."""
    counts = numba.int64[::1]
    step = pointer(numba.int64, state, counts, counts, POINTS, VALUES)
    signature = numba.boolean(step, *measuring_pointers(data, books), state, data, books)
    return overload_of(lean_kernel(_loop), signature)
