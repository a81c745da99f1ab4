"""The problems of the benchmark, in the form in which both we and the peers run on them."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

import ioh
import numpy as np

import bbselect as bb
from bbselect.arrays import Floats
from bbselect.fingerprints import fingerprint
from bbselect.formats.problem_folder import read_problem_folder
from bbselect.jit.callables import POINTS, VALUES, overload_of, type_of
from bbselect.problems.bbob.as_in_coco import coco_bbob
from bbselect.problems.protocol import ProblemLike


@dataclass(frozen=True)
class Case:
    """A problem, with its place in the tables and in the cache."""

    group: str
    name: str
    version: str  # changes whenever the problem's values may have changed
    problem: ProblemLike
    value: Callable[[Floats], float]  # evaluates one point, without the problem's input checks

    @property
    def dimension(self) -> int:
        return self.problem.dimension


def cec2017() -> list[Case]:
    """The development problems: CEC 2017 in 10d, without f2, which its authors withdrew."""
    from minionpy import CEC2017Functions

    def case(number: int) -> Case:
        function = CEC2017Functions(number, 10)
        return _cec_case(2017, number, 10, "minionpy", lambda x: function([x.tolist()])[0])

    return [case(number) for number in range(1, 31) if number != 2]


def cec2022() -> list[Case]:
    def case(number: int, dimension: int) -> Case:
        function = ioh.problem.CEC2022.create(1000 + number, 1, dimension)
        return _cec_case(2022, number, dimension, "ioh", lambda x: function(x.tolist()))

    return [case(number, dimension) for dimension in (10, 20) for number in range(1, 13)]


def applied() -> list[Case]:
    from benchmarks.minimize.applied import PROBLEMS

    return [Case("applied", it.name, _version_by_values(it), it, it.f) for it in PROBLEMS]


def bbob(dimension: int) -> list[Case]:
    """The 24 functions with COCO's values, on instances 1 to 5."""
    problems = [coco_bbob(f, instance, dimension) for f in range(1, 25) for instance in range(1, 6)]
    return [
        _compiled_case("BBOB", f"bbob_f{it.function}_i{it.instance}_{dimension}d", it)
        for it in problems
    ]


def ma_bbob(folder: Path, dimension: int, first: int) -> list[Case]:
    problems = read_problem_folder(folder).problems(dimension, first).values()
    return [
        _compiled_case("MA-BBOB", f"ma_bbob_{row}_{dimension}d", problem)
        for row, problem in enumerate(problems)
    ]


def _compiled_case(group: str, name: str, problem: ProblemLike) -> Case:
    (function, data), values = problem.kernel, np.empty(1)
    # Choosing the overload once saves Numba's look at the types in each call.
    compiled = overload_of(function, (type_of(data), POINTS, VALUES))

    def value(x: Floats) -> float:
        compiled(data, x.reshape(1, -1), values)
        return values.item()

    return Case(group, name, fingerprint(problem.key), problem, value)


def _version_by_values(problem: ProblemLike) -> str:
    """Unlike a fingerprint of the code, this survives edits that leave the function the same."""
    box = problem.box
    points = np.random.default_rng(0).uniform(box.lower, box.upper, (100, box.dimension))
    return fingerprint(points, problem(points))


def _cec_case(
    year: int, number: int, dimension: int, package: str, value: Callable[[Floats], float]
) -> Case:
    # Our runs are seeded by the function's name, so each problem needs a name of its own.
    name = value.__name__ = f"cec{year}_f{number}_{dimension}d"
    problem = bb.Problem(value, -100, 100, dimension=dimension)
    return Case(f"CEC {year}", name, metadata.version(package), problem, value)
