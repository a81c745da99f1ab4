"""Evaluates problems with ioh, for the `libraries` engine and to check the compiled one."""

from importlib import metadata

import ioh
import numpy as np

from bbselect.arrays import Floats
from bbselect.problems.bbob.problem import BBOB
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.foreign import IohProblem
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.suite import SuiteProblem

RELATIVE_TOLERANCE = 1e-6
_CHECKED_POINTS = 32


class EngineMismatchError(RuntimeError):
    """The compiled engine does not give ioh's values on this machine."""


def ioh_problem(problem: ManyAffine) -> ioh.problem.ManyAffine:
    return ioh.problem.ManyAffine(
        xopt=problem.optimum.tolist(),
        weights=problem.weights.tolist(),
        instances=np.maximum(problem.instances, 1).tolist(),
        n_variables=problem.dimension,
    )


def as_in_library(problem: ProblemLike) -> ProblemLike:
    """Return ioh's version of a compiled problem. Any other problem is returned unchanged."""
    if isinstance(problem, SuiteProblem) and isinstance(problem.built, BBOB):
        problem = problem.built
    if isinstance(problem, ManyAffine):
        return IohProblem(ioh_problem(problem), problem.least_value)
    if type(problem) is BBOB:  # ioh lacks COCO's form of f7, which is a subclass
        return IohProblem(ioh.get_problem(problem.function, problem.instance, problem.dimension))
    return problem


def relative_error(problem: ManyAffine, points: Floats) -> Floats:
    """Return the relative difference between our values and ioh's at points (n, d)."""
    expected = np.array(ioh_problem(problem)(points))
    return np.abs(problem(points) - expected) / expected


def spot_check(problem: ManyAffine) -> None:
    """Raise unless the problem agrees with ioh on a few points of the box."""
    random = np.random.default_rng(int(problem.key, 16))
    points = random.uniform(LOWER, UPPER, (_CHECKED_POINTS, problem.dimension))
    error = relative_error(problem, points).max()
    if not error <= RELATIVE_TOLERANCE:
        raise EngineMismatchError(
            f"The compiled engine differs from ioh {metadata.version('ioh')} by {error:.1e} "
            f"(relative) on {problem!r}. Use the `libraries` engine, and please report this."
        )
