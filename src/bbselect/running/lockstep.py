"""One step of all runs of a compiled optimizer, so that their points are evaluated together."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import lean_kernel
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.running.recorders import Progress, record

_NOT_STARTED = -1


class Batch(NamedTuple):
    """The candidates of one step, run after run without gaps."""

    counts: Ints  # (runs,) how many each run asked for; 0 once it is over
    points: Floats  # (capacity, d)
    precisions: Floats  # (capacity,) what progress is measured on
    observed: Floats  # (capacity,) what the optimizer is told


def empty_batch(runs: int, largest: int, dimension: int) -> Batch:
    capacity = runs * largest
    return Batch(
        counts=np.full(runs, _NOT_STARTED, np.int64),
        points=np.zeros((capacity, dimension)),
        precisions=np.zeros(capacity),
        observed=np.zeros(capacity),
    )


@cache
def stepper(optimizer: CompiledOptimizer) -> Callable[[Any, Batch, Progress], int]:
    """The kernel that tells the evaluated batch, refills it, and returns its new size."""
    ask, tell = optimizer.ask, optimizer.tell

    def step(state: Any, batch: Batch, progress: Progress) -> int:
        first = 0
        for run in range(len(batch.counts)):
            count = batch.counts[run]
            if count > 0:
                for row in range(first, first + count):
                    if math.isnan(batch.observed[row]):
                        batch.observed[row] = math.inf
                    if not record(progress, run, batch.precisions[row]):
                        batch.counts[run] = 0
                        break
                else:
                    tell(state, run, batch.observed[first : first + count])
                first += count
        size = 0
        for run in range(len(batch.counts)):
            if batch.counts[run] != 0:
                count = ask(state, run, batch.points[size:])
                batch.counts[run] = min(count, progress.budget - progress.evaluations[run])
                size += batch.counts[run]
        return size

    return lean_kernel(step)
