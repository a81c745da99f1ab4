"""Run a library's optimizer on the user's function and box, just as it ran in the study.

The programs that `recommend` printed in version 0.1.0 import this module.
"""

import math

from numpy.typing import ArrayLike

from bbselect.advice.calls import Function
from bbselect.arrays import Floats
from bbselect.errors import check_whole
from bbselect.optimizers.registry import LibraryAlgorithm
from bbselect.problems.function import Problem
from bbselect.problems.protocol import checked_number
from bbselect.running.driver import run
from bbselect.running.recorders import BestPoint

__all__ = ["LibraryAlgorithm", "solve"]


def solve(
    f: Function,
    solver: LibraryAlgorithm,
    lower: ArrayLike,
    upper: ArrayLike,
    budget: int,
    seed: int = 0,
    maximize: bool = False,
) -> tuple[Floats, float]:
    """Return the best point of at most `budget` evaluations, and its value.

    The optimizer works in [-5, 5]^d, which is stretched over the box, so its start and its step
    sizes mean what they meant when it was measured. A value that is not finite counts as worst.
    """
    sign = -1.0 if maximize else 1.0
    check_whole("budget", budget, least=1)
    check_whole("seed", seed, least=0)
    _ = solver.version  # names the package to install, if it is missing

    def loss(point: Floats) -> float:
        value = checked_number(f(point))
        return sign * value if math.isfinite(value) else math.inf

    problem = Problem(loss, lower, upper)
    best = BestPoint(1, problem.dimension)
    try:
        run(problem, solver.load(), budget, [seed], [best])
    except BaseException as interruption:
        if (least := best.values.item()) < math.inf:
            point = best.points[0].tolist()
            interruption.add_note(f"The best so far: f({point}) = {sign * least!r}.")
        raise
    return best.points[0], sign * best.values.item()
