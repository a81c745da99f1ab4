"""Refuse a benchmark that cannot fit in this machine's memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import psutil

from bbselect.errors import InputError
from bbselect.optimizers.registry import Algorithm, CompiledAlgorithm
from bbselect.running.own_solver import OwnSolver

BYTES_PER_ROW = 1200  # This is the peak, while the hitting times are joined into one table.


def check_runs_fit(
    runs: int,
    problems: int,
    algorithms: Sequence[Algorithm | OwnSolver],
    dimension: int,
    budget: int,
) -> None:
    """Refuse a benchmark that needs more memory than this machine has.

    Each run adds a row to the table. A compiled optimizer also holds the states of all its runs on
    one problem at once.
    """
    runs = int(runs)  # a NumPy integer could overflow
    compiled = [it.load() for it in algorithms if isinstance(it, CompiledAlgorithm)]
    states = (optimizer.start(np.zeros(1, np.uint64), dimension, budget) for optimizer in compiled)
    check_fits_in_memory(
        runs * problems * len(algorithms),
        "Ask for fewer runs, or for fewer problems at a time.",
        other_bytes=runs * max(map(_bytes, states), default=0),
    )


def check_fits_in_memory(runs: int, advice: str, other_bytes: int = 0) -> None:
    """Refuse a table of this many runs if it, with `other_bytes`, would not fit in memory."""
    needed, memory = runs * BYTES_PER_ROW + other_bytes, psutil.virtual_memory().total
    if needed > memory:
        raise InputError(
            f"These {runs:,} runs would need about {_gigabytes(needed):,} GB of memory, "
            f"and this machine has {_gigabytes(memory):,} GB. {advice}"
        )


def _gigabytes(size: int) -> int:
    return round(size, -9) // 10**9


def _bytes(state: Any) -> int:
    return sum(map(_bytes, state)) if isinstance(state, tuple) else getattr(state, "nbytes", 0)
