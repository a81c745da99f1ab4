"""The families of random problems that `auto` trains on, as a suite. A family is one function."""

from bbselect.problems.families.problem import FAMILIES, FamilyProblem
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.compiled import DIMENSIONS
from bbselect.problems.suites.suite import BuiltInSuite, Function

_FUNCTIONS = tuple(map(Function._make, enumerate(FAMILIES, 1)))


def _drawn(family: Function, instance: int, dimension: int) -> ProblemLike:
    return FamilyProblem(family.name, dimension, instance)


FAMILY_SUITE = BuiltInSuite("families", dict.fromkeys(DIMENSIONS, _FUNCTIONS), _drawn)
