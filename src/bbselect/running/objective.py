"""The objective that an optimizer calls, from Python or from compiled code."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Bools, Floats, Ints
from bbselect.errors import InputError
from bbselect.jit.callables import callable_tuple, overload_of, type_of
from bbselect.jit.decorators import inline, kernel
from bbselect.optimizers.protocol import RunOver
from bbselect.problems.kinds import Shape
from bbselect.problems.protocol import Kernel
from bbselect.running.evaluation import Workspace, measure, observe
from bbselect.running.lockstep import kernel_pointer_types

LARGEST_BATCH = 256  # a larger population is evaluated in parts


class CountingObjective:
    """The objective of one run, which counts the evaluations and ends the run.

    It takes a point (d,) and returns a float, or a population (n, d) and returns n values. It also
    remembers a call past the budget and an error of the problem, so that an optimizer cannot hide
    either by catching the exception. It has the attributes of a `DescribedObjective`.
    """

    def __init__(
        self,
        kernel: Kernel,
        as_compiled: Callable[[], AbstractContextManager[Kernel]],
        workspace: Workspace,
        shape: Shape,
    ) -> None:
        self.lower, self.upper, self.x0, self.is_integer = map(np.copy, shape[:4])
        self.number_of_constraints = shape.number_of_constraints
        self.number_of_objectives = shape.number_of_objectives
        self._as_compiled, self._workspace = as_compiled, workspace
        pointers = kernel_pointer_types(type_of(kernel.data), type_of(workspace))
        evaluate, observe_batch = (
            overload_of(function, pointer.signature.args)
            for function, pointer in zip((kernel.function, observe), pointers, strict=True)
        )
        self._measure = partial(
            getattr(measure, "py_func", measure), evaluate, kernel.data, observe_batch, workspace
        )
        self.problem_error: Exception | None = None  # The driver raises it again after the run.
        self._dimension, self._asked = workspace.batch.points.shape[1], np.zeros(1, np.int64)

    @property
    def evaluations(self) -> int:
        return int(self._workspace.progress.evaluations[0])

    @property
    def runtime(self) -> int:
        """The evaluations that count as the length of the run."""
        return self.evaluations

    @property
    def best_value(self) -> float:
        return float(self._workspace.progress.best[0])

    @property
    def is_over(self) -> bool:
        return not self._workspace.progress.allowed[0]

    @property
    def was_called_after_end(self) -> bool:
        """Whether the optimizer asked for a value after it had reached its budget or target."""
        return bool(self._asked[0] > self.evaluations)

    @property
    def overshot(self) -> bool:
        """Whether the optimizer asked for more than its budget without reaching the target."""
        return self.was_called_after_end and self.best_value > self._workspace.progress.target

    def __call__(self, X: ArrayLike) -> Any:
        points = self._checked(X)
        return self._at_points(points) if points.ndim == 2 else self.at_point(points)

    def constraints(self, X: ArrayLike) -> Floats:
        """Return no values, at no cost, since the problem has no constraints."""
        return np.empty((*self._checked(X).shape[:-1], 0))

    def _checked(self, X: ArrayLike) -> Floats:
        """Return a population (n, d) or a point (d,), and refuse any other shape."""
        points = np.asarray(X, np.float64)
        if points.ndim == 2 and points.shape[1] == self._dimension:
            return points
        if points.size != self._dimension:
            raise ValueError(
                f"the objective takes a point of shape ({self._dimension},) or a population of "
                f"shape (n, {self._dimension}), not {points.shape}"
            )
        return points.ravel()

    def at_point(self, point: ArrayLike) -> float:
        batch = self._workspace.batch
        batch.points[0] = np.asarray(point).reshape(self._dimension)
        self._evaluate(1)
        return batch.told.item(0)

    def run_compiled(self, solve: Any, budget: int, seed: int, *settings: Any) -> None:
        """Let a solver that is compiled with Numba do its whole run in compiled code."""
        is_measuring = np.zeros(1, np.bool_)  # It stays set if the problem raises an error.
        given = (self._asked, is_measuring, self._dimension, budget, seed, settings)
        try:
            with self._as_compiled() as problem, suppress(_RunEndedError):
                types = type_of(problem.data), type_of(self._workspace), numba.typeof(given)
                entry = _entry_point(solve, *types)
                entry(problem.function, observe, problem.data, self._workspace, given)
            if is_measuring[0]:
                raise InputError("the problem raised an error, and the compiled solver caught it")
        except Exception as error:
            if is_measuring[0]:
                self.problem_error = error
            raise

    def _at_points(self, points: Floats) -> Floats:
        batch, values, done = self._workspace.batch, np.empty(len(points)), 0
        while done < len(points):
            size = min(len(points) - done, LARGEST_BATCH)
            batch.points[:size] = points[done : done + size]
            counted = self._evaluate(size)
            values[done : done + counted] = batch.told[:counted]
            done += counted
        return values

    def _evaluate(self, size: int) -> int:
        """Evaluate the first rows of the batch, and return how many of them the run has counted."""
        batch, progress = self._workspace.batch, self._workspace.progress
        before = progress.evaluations.item(0)
        batch.counts[0] = size = min(size, self._allowed())
        try:
            self._measure(size)
        except Exception as error:
            self.problem_error = error
            raise
        return progress.evaluations.item(0) - before

    def _allowed(self) -> int:
        """Return how many evaluations are left. If there are none, end the run."""
        allowed = self._workspace.progress.allowed.item(0)
        if not allowed or self.problem_error:
            self._asked[0] = self.evaluations + 1
            raise RunOver
        return allowed


class _RunEndedError(Exception):
    """Ends a compiled run. Numba cannot raise `RunOver`, which is not an `Exception`."""


class _CompiledObjective(NamedTuple):
    evaluate: Any
    data: Any
    observe: Any
    workspace: Workspace
    asked: Ints
    is_measuring: Bools


@inline
def _evaluate_compiled(objective: _CompiledObjective, size: int) -> None:
    """Fill in the values of the batch's first rows.

    Numba does not free a solver's arrays when an exception passes through it. So a run that has
    reached its target is not interrupted, but answered with its best value until its budget ends.
    """
    batch, progress = objective.workspace.batch, objective.workspace.progress
    counted = batch.counts[0] = min(size, progress.allowed[0])
    if objective.is_measuring[0]:
        raise _RunEndedError
    if counted:
        objective.is_measuring[0] = True
        measure(objective.evaluate, objective.data, objective.observe, objective.workspace, counted)
        objective.is_measuring[0] = False
    for row in range(counted, size):
        batch.told[row] = progress.best[0]
    objective.asked[0] += size
    if objective.asked[0] > progress.budget:
        raise _RunEndedError


@inline
def _copy_point(point: Floats, points: Floats, row: int) -> None:
    if len(point) != points.shape[1]:
        raise ValueError("the objective was given a point with the wrong number of coordinates")
    for j in range(len(point)):
        points[row, j] = point[j]


def _at_point(instance, array):  # type: ignore[no-untyped-def]  # Numba compares the signatures
    _copy_point(array, instance.workspace.batch.points, 0)
    _evaluate_compiled(instance, 1)
    return instance.workspace.batch.told[0]


def _at_points(instance, array):  # type: ignore[no-untyped-def]
    batch, values = instance.workspace.batch, np.full(len(array), math.nan)
    for first in range(0, len(array), LARGEST_BATCH):
        size = min(LARGEST_BATCH, len(array) - first)
        for row in range(size):
            _copy_point(array[first + row], batch.points, row)
        _evaluate_compiled(instance, size)
        for row in range(size):
            values[first + row] = batch.told[row]
    return values


callable_tuple(_CompiledObjective, lambda axes: _at_point if axes == 1 else _at_points)


@lru_cache(maxsize=64)
def _entry_point(solve: Any, data_type: Any, workspace_type: Any, given_type: Any) -> Any:
    def enter(evaluate: Any, observe: Any, data: Any, workspace: Workspace, given: Any) -> None:
        asked, is_measuring, dimension, budget, seed, settings = given
        objective = _CompiledObjective(evaluate, data, observe, workspace, asked, is_measuring)
        solve(objective, dimension, budget, seed, *settings)

    compiled: Any = kernel(enter)
    pointers = kernel_pointer_types(data_type, workspace_type)
    return compiled.compile(numba.void(*pointers, data_type, workspace_type, given_type))
