"""Named sets of test problems."""

from collections.abc import Callable, Iterable
from itertools import product

from bbselect.errors import unknown
from bbselect.problems.bbob.problem import BBOB
from bbselect.problems.instances import FUNCTIONS
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.sampling import rescaled_bbob


def _rescaled(function: int, instance: int, dimension: int) -> ProblemLike:
    checked = BBOB(function, instance, dimension)
    return rescaled_bbob(checked.dimension, checked.function, checked.instance)


_SUITES: dict[str, Callable[[int, int, int], ProblemLike]] = {"bbob": BBOB, "ma-bbob": _rescaled}


def suite(
    name: str,
    dimensions: int | Iterable[int],
    functions: int | Iterable[int] | None = None,
    instances: int | Iterable[int] = range(1, 6),
) -> list[ProblemLike]:
    """Return the problems of a test suite, ordered by dimension, then function, then instance.

    Args:
        name: `bbob` for the 24 BBOB functions with their own values, or `ma-bbob` for the same
            functions rescaled as in the study. Both are compiled.
        dimensions: One or more dimensions from 2 to 40.
        functions: The numbers of the functions. The default is all of them.
        instances: The numbers of the instances of each function.

    Examples:
        >>> problems = bb.suite("bbob", dimensions=[2, 5], functions=[1, 8], instances=1)
        >>> problems[1]
        <BBOB f8, instance 1, in 2d>
        >>> problems[1].least_value
        149.15
    """
    if name not in _SUITES:
        raise unknown("suite", name, _SUITES)
    functions = range(1, FUNCTIONS + 1) if functions is None else functions
    choices = product(*map(_several, (dimensions, functions, instances)))
    return [_SUITES[name](function, instance, d) for d, function, instance in choices]


def _several(choice: int | Iterable[int]) -> Iterable[int]:
    return choice if isinstance(choice, Iterable) and not isinstance(choice, str) else [choice]
