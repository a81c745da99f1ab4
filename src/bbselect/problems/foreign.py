"""Adapts the problems of ioh and cocoex, without importing either library on loading."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.problems.box import Box
from bbselect.problems.protocol import (
    Kernel,
    Probe,
    ProblemLike,
    StatefulProblem,
    check_is_function,
    coco_key,
    evaluate_with,
)

_FAR_OUTSIDE = 1e6
_UNBOUNDED = ("BBOB", "ManyAffine")  # ioh's classes whose optimum is also the least value outside


class _LibraryProblem(StatefulProblem):
    """A problem of another library, with `lower`, `upper` and `maximize` as it states them."""

    lower: Floats
    upper: Floats
    maximize = False

    def value(self, point: Floats) -> float:
        raise NotImplementedError

    @cached_property
    def box(self) -> Box:
        return Box.of(self.lower, self.upper)

    def __call__(self, X: ArrayLike) -> Any:
        return evaluate_with(Kernel(self._evaluate, None), X, len(self.lower))

    def _evaluate(self, _: None, points: Floats, values: Floats) -> None:
        values[:] = list(map(self.value, points))

    def _probe(self, point: Floats) -> tuple[float, float]:
        value = self.value(point)
        return value, value


class IohProblem(_LibraryProblem):
    """A problem of ioh. It is negated if maximised, and its logger gets one entry for each run."""

    def __init__(self, problem: Any, least_value: float | None = None) -> None:
        self._is_defined_everywhere = any(
            kind.__name__ in _UNBOUNDED for kind in type(problem).__mro__
        )
        self.lower, self.upper = np.asarray(problem.bounds.lb), np.asarray(problem.bounds.ub)
        if self.lower.dtype.kind != "f":
            raise InputError(
                "The optimizers are for real variables, and this problem has integers."
            )
        self.maximize = problem.meta_data.optimization_type.name == "MAX"
        self._problem, self._sign = problem, -1.0 if self.maximize else 1.0
        self._least_value = self._sign * problem.optimum.y if least_value is None else least_value

    @property
    def name(self) -> str:
        return self._problem.meta_data.name

    @property
    def key(self) -> str:
        meta = self._problem.meta_data
        return f"ioh {meta.name} {meta.n_variables} {meta.instance}"

    @property
    def least_value(self) -> float | None:
        return self._least_value if math.isfinite(self._least_value) else None

    @property
    def has_hard_bounds(self) -> bool:
        return not self._is_defined_everywhere

    def value(self, point: Floats) -> float:
        return self._sign * self._problem(point)

    def _evaluate(self, _: None, points: Floats, values: Floats) -> None:
        if len(points):
            values[:] = self._sign * np.asarray(self._problem(points))

    @contextmanager
    def one_run(self) -> Iterator[Probe]:
        if self._problem.state.evaluations:
            self._problem.reset()
        try:
            yield self._probe
        finally:
            self._problem.reset()


class CocoProblem(_LibraryProblem):
    """A problem of cocoex. Its hidden optimal value is BBOB's, unless the suite is noisy."""

    def __init__(self, problem: Any) -> None:
        if problem.id is None:
            raise InputError(
                "This cocoex problem has been freed, as looping over a suite does. "
                "Pass the suite itself, or problems from `suite.get_problem`."
            )
        is_plain = not (problem.number_of_constraints or problem.number_of_integer_variables)
        if problem.number_of_objectives > 1 or not is_plain:
            raise InputError(
                "This takes problems with one objective of real variables, and no constraints. "
                "The `benchmarking` pipeline runs bbob-mixint, bbob-constrained and bbob-biobj."
            )
        self.lower, self.upper = problem.lower_bounds, problem.upper_bounds
        self._problem, self._suite = problem, problem.suite.decode()
        self._function, _, self._instance = problem.id_triple

    @property
    def name(self) -> str:
        return f"f{self._function}"

    @property
    def key(self) -> str:
        return coco_key(self._suite, self._function, len(self.lower), self._instance)

    @cached_property
    def least_value(self) -> float:
        if self._suite == "bbob-noisy":
            raise InputError(
                "cocoex gives the noise-free values of bbob-noisy only to its log. Run that suite "
                "through the `benchmarking` pipeline, which measures progress on those."
            )
        return bbob_optimum(self._function, self._instance)

    def value(self, point: Floats) -> float:
        return float(self._problem(countable(point)))

    @contextmanager
    def one_run(self) -> Iterator[Probe]:
        if self._problem.is_observed and self._problem.evaluations:
            raise InputError(
                f"{self._problem.id} has an observer, which would log all runs as one. Ask for one "
                "run of one algorithm, or let the `benchmarking` pipeline write COCO's logs."
            )
        yield self._probe


def countable(point: Floats) -> Floats:
    """Replace a point that is not finite. COCO would not count it as an evaluation, and we do."""
    return point if np.isfinite(point).all() else np.full(len(point), _FAR_OUTSIDE)


def bbob_optimum(function: int, instance: int) -> float:
    """Return the optimal value of a BBOB instance, which is the same in every dimension."""
    from cocoex import BareProblem

    return BareProblem("bbob", function, 2, instance).best_value()


def adapted(given: Any) -> ProblemLike | None:
    """Return a problem of bbselect, ioh or cocoex as a `ProblemLike`, and None for all else."""
    if ProblemLike in type(given).__mro__:
        return given
    if hasattr(given, "meta_data") and hasattr(given, "bounds"):
        return IohProblem(given)
    if hasattr(type(given), "number_of_objectives") and callable(given):
        return CocoProblem(given)
    return given if isinstance(given, ProblemLike) else None


def as_problems(given: Any) -> list[ProblemLike]:
    """Return a list of problems, given one problem, a suite or any other collection."""
    if hasattr(given, "get_problem") and hasattr(given, "ids"):  # Iterating would free them.
        given = map(given.get_problem, range(len(given)))
    problems = []
    for item in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if (problem := adapted(item)) is None:
            hint = "bb.Problem(f, lower, upper)" if callable(item) else "bb.suite(name, dimensions)"
            raise InputError(f"{item!r:.60} is not a problem. Use {hint}.")
        problems.append(problem)
    return problems


class Declared(NamedTuple):
    """The bounds, dimension and direction that a problem object states. A function has none."""

    lower: ArrayLike | None = None
    upper: ArrayLike | None = None
    dimension: int | None = None
    maximize: bool = False


def declared_by(f: Any) -> Declared:
    check_is_function(f)
    if isinstance(problem := adapted(f), IohProblem | CocoProblem):
        return Declared(problem.lower, problem.upper, len(problem.lower), problem.maximize)
    return (
        Declared(problem.box.lower, problem.box.upper, problem.dimension) if problem else Declared()
    )
