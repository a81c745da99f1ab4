"""Run a library's optimizer on the user's function and box, just as it ran in the study."""

import math

import numpy as np
from numpy.typing import ArrayLike

from bbselect.advice.box import Box
from bbselect.advice.evaluation import Function, as_number
from bbselect.arrays import Floats
from bbselect.errors import InputError, check_whole
from bbselect.optimizers.registry import LibraryAlgorithm
from bbselect.running.solvers import run_solver

__all__ = ["LibraryAlgorithm", "solve"]

_UNKNOWN_PRECISION = 1.0  # without the optimal value, no target can end the run


def solve(
    f: Function,
    solver: LibraryAlgorithm,
    lower: ArrayLike,
    upper: ArrayLike,
    budget: int,
    seed: int = 0,
    maximize: bool = False,
) -> tuple[Floats, float]:
    """The best point of at most `budget` evaluations, and its value.

    The solver works in [-5, 5]^d, which is stretched over the box, so its start and its step
    sizes mean what they meant when it was measured. A value that is not finite counts as worst.
    """
    box, sign = Box.of(lower, upper), -1.0 if maximize else 1.0
    check_whole("budget", budget, least=1)
    check_whole("seed", seed, least=0)
    _ = solver.version  # names the package to install, if it is missing
    best_point, least = np.full(box.dimension, np.nan), math.inf

    def probe(in_study: Floats) -> tuple[float, float]:
        nonlocal best_point, least
        point = box.from_study(in_study)
        if (value := as_number(result := f(point.copy()))) is None:
            raise InputError(f"f must return one number, not {result!r}.")
        loss = sign * value if math.isfinite(value) else math.inf
        if loss < least:
            best_point, least = point, loss
        return _UNKNOWN_PRECISION, loss

    try:
        run_solver(solver.load(), probe, box.dimension, budget, [seed])
    except BaseException as interruption:
        if least < math.inf:
            interruption.add_note(f"The best so far: f({best_point.tolist()}) = {sign * least!r}.")
        raise
    return best_point, sign * least
