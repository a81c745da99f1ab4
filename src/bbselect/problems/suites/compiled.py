"""The suites that the compiled engine evaluates."""

import ioh

from bbselect.problems.bbob.problem import BBOB
from bbselect.problems.instances import MAX_DIMENSION, MIN_DIMENSION
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.sampling import rescaled_bbob
from bbselect.problems.suites.suite import BBOB_ORIGIN, BuiltInSuite, Function
from bbselect.problems.table import MA_BBOB

DIMENSIONS = range(MIN_DIMENSION, MAX_DIMENSION + 1)
BBOB_FUNCTIONS = tuple(map(Function._make, sorted(ioh.problem.BBOB.problems.items())))


def _bbob(function: Function, instance: int, dimension: int) -> ProblemLike:
    return BBOB(function.number, instance, dimension)


def _rescaled(function: Function, instance: int, dimension: int) -> ProblemLike:
    return rescaled_bbob(dimension, function.number, instance)


COMPILED_SUITES = (
    BuiltInSuite(MA_BBOB, dict.fromkeys(DIMENSIONS, BBOB_FUNCTIONS), _rescaled, origin=BBOB_ORIGIN),
    BuiltInSuite("bbob", dict.fromkeys(DIMENSIONS, BBOB_FUNCTIONS), _bbob, origin=BBOB_ORIGIN),
)
