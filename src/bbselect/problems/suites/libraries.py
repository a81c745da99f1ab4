"""The suites that ioh, cocoex and minionpy evaluate."""

import math
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import ioh

from bbselect.arrays import Floats
from bbselect.problems.coco import SUITES
from bbselect.problems.foreign import CocoProblem, IohProblem
from bbselect.problems.function import Problem
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.compiled import BBOB_FUNCTIONS, DIMENSIONS
from bbselect.problems.suites.suite import (
    BBOB_ORIGIN,
    CEC_ORIGIN,
    BuiltInSuite,
    Function,
    Library,
)

_COCOEX = Library("cocoex", "coco-experiment", "coco")
_IOH = Library("ioh", "ioh")
_MINIONPY = Library("minionpy", "minionpy", "cec")

_CEC_BOUND = 100
# The lowest dimensions lack the hybrid functions, which split the variables into several groups,
# and some of the compositions.
_CEC2022_HYBRIDS = (1006, 1007, 1008)
_CEC2017_MISSING = {2: (*range(11, 23), 29, 30), 20: (*range(11, 20), 29, 30)}
_CEC2017_WITHDRAWN = 2
_NICHING_BY_DIMENSION = {
    1: (1101, 1102, 1103),
    2: (1104, 1105, 1106, 1107, 1110, 1111, 1112, 1113),
    3: (1108, 1109, 1114, 1115),
    5: (1116, 1117),
    10: (1118, 1119),
    20: (1120,),
}
_ROUNDED_OPTIMA = (1103, 1105)  # ioh states these with too few digits for a target of 1e-8


def _of_ioh(kind: str, function: Function, instance: int, dimension: int) -> ProblemLike:
    problem = getattr(ioh.problem, kind).create(function.number, instance, dimension)
    return IohProblem(problem, math.nan if function.number in _ROUNDED_OPTIMA else None)


def _ioh_functions(kind: str, numbers: Iterable[int] | None = None) -> list[Function]:
    names = getattr(ioh.problem, kind).problems
    return [Function(number, names[number]) for number in sorted(numbers or names)]


def _of_coco(suite: str, function: Function, instance: int, dimension: int) -> ProblemLike:
    get_problem = _coco_suite(suite, instance, dimension).get_problem_by_function_dimension_instance
    return CocoProblem(get_problem(function.number, dimension, instance))


@cache  # A problem of cocoex must not outlive its suite.
def _coco_suite(name: str, instance: int, dimension: int) -> Any:
    import cocoex

    return cocoex.Suite(name, f"instances: {instance}", f"dimensions: {dimension}")


def _cec2017(function: Function, _: int, dimension: int) -> ProblemLike:
    from minionpy import CEC2017Functions

    evaluate = CEC2017Functions(function.number, dimension)

    def values(points: Floats) -> list[float]:
        return evaluate(points.tolist())

    values.__name__ = f"cec2017_f{function.number}"  # The name seeds the runs.
    return Problem(
        values, -_CEC_BOUND, _CEC_BOUND, evaluate.f_opt, dimension=dimension, vectorized=True
    )


def _cec2017_functions(dimension: int) -> list[Function]:
    missing = (_CEC2017_WITHDRAWN, *_CEC2017_MISSING.get(dimension, ()))
    return [Function(number) for number in range(1, 31) if number not in missing]


def _cec2022_functions(dimension: int) -> list[Function]:
    functions = _ioh_functions("CEC2022")
    return [it for it in functions if dimension > 2 or it.number not in _CEC2022_HYBRIDS]


def _coco(name: str) -> BuiltInSuite:
    suite = SUITES[name]
    is_bbob = len(suite.functions) == len(BBOB_FUNCTIONS)
    functions = BBOB_FUNCTIONS if is_bbob else list(map(Function, suite.functions))
    by_dimension = dict.fromkeys(suite.dimensions, functions)
    build = partial(_of_coco, name)
    return BuiltInSuite(name, by_dimension, build, suite.instance_count, _COCOEX, BBOB_ORIGIN)


COCOEX_SUITES = tuple(_coco(name) for name in SUITES if name != "bbob")  # that one is compiled
LIBRARY_SUITES = (
    BuiltInSuite(
        "sbox",
        dict.fromkeys(DIMENSIONS, BBOB_FUNCTIONS),
        partial(_of_ioh, "SBOX"),
        library=_IOH,
        origin=BBOB_ORIGIN,
    ),
    BuiltInSuite(
        "cec2017",
        {dimension: _cec2017_functions(dimension) for dimension in (2, 10, 20, 30, 50, 100)},
        _cec2017,
        instance_count=1,
        library=_MINIONPY,
        origin=CEC_ORIGIN,
    ),
    BuiltInSuite(
        "cec2022",
        {dimension: _cec2022_functions(dimension) for dimension in (2, 10, 20)},
        partial(_of_ioh, "CEC2022"),
        instance_count=1,
        library=_IOH,
        origin=CEC_ORIGIN,
    ),
    BuiltInSuite(
        "cec2013-niching",
        {d: _ioh_functions("CEC2013", numbers) for d, numbers in _NICHING_BY_DIMENSION.items()},
        partial(_of_ioh, "CEC2013"),
        instance_count=1,
        library=_IOH,
    ),
    BuiltInSuite(
        "star-discrepancy",
        dict.fromkeys(DIMENSIONS, _ioh_functions("RealStarDiscrepancy")),
        partial(_of_ioh, "RealStarDiscrepancy"),
        library=_IOH,
    ),
)
