"""Refuse a benchmark that cannot fit in this machine's memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import psutil

from bbselect.errors import InputError
from bbselect.optimizers.registry import Algorithm, CompiledAlgorithm
from bbselect.running.own_solver import OwnSolver

BYTES_PER_ROW = 1200  # at the peak, while the runs' hitting times are joined into one table


def check_runs_fit(
    runs: int,
    problems: int,
    algorithms: Sequence[Algorithm | OwnSolver],
    dimension: int,
    budget: int,
) -> None:
    """Every run keeps a row, and a compiled optimizer holds all runs of a problem at once."""
    compiled = [it.load() for it in algorithms if isinstance(it, CompiledAlgorithm)]
    states = (optimizer.start(np.zeros(1, np.uint64), dimension, budget) for optimizer in compiled)
    per_run = problems * len(algorithms) * BYTES_PER_ROW + max(map(_bytes, states), default=0)
    memory = psutil.virtual_memory().total
    if runs > (most := memory // per_run):
        raise InputError(
            f"runs is {runs:,}, but at most {most:,} runs of {len(algorithms):,} algorithm(s) on "
            f"{problems:,} problem(s) fit in this machine's {memory / 1e9:.0f} GB of memory. "
            "Ask for fewer runs, or for fewer problems at a time."
        )


def _bytes(state: Any) -> int:
    return sum(map(_bytes, state)) if isinstance(state, tuple) else getattr(state, "nbytes", 0)
