"""Feed an optimizer with values until its runs are over."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numba
import numpy as np

from bbselect.arrays import Floats
from bbselect.assessment.lockstep import Batch, empty_batch, stepper
from bbselect.assessment.progress import Progress, no_progress
from bbselect.compilation import lean_kernel
from bbselect.optimizers.protocol import CompiledOptimizer, Objective


def _prepare(
    optimizer: CompiledOptimizer, dimension: int, budget: int, seeds: Sequence[int]
) -> tuple[Any, Batch, Progress]:
    state = optimizer.start(np.array(seeds, np.uint64), dimension, budget)
    batch = empty_batch(len(seeds), optimizer.largest_batch(dimension, budget), dimension)
    return state, batch, no_progress(len(seeds), budget)


def run_on_callable(
    optimizer: CompiledOptimizer,
    objective: Objective,
    dimension: int,
    budget: int,
    seeds: Sequence[int],
) -> Progress:
    """One run per seed on any Python function."""
    state, batch, progress = _prepare(optimizer, dimension, budget, seeds)
    step = stepper(optimizer)
    while size := step(state, batch, progress):
        batch.precisions[:size] = [objective(point.copy()) for point in batch.points[:size]]
        batch.observed[:size] = batch.precisions[:size]
    return progress
