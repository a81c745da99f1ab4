"""Turns a user's function into a problem."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from numbers import Real
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.jit.callables import row_by_row
from bbselect.problems.box import Box
from bbselect.problems.protocol import (
    Kernel,
    ProblemLike,
    check_is_function,
    checked_number,
    evaluate_with,
    unmasked,
)


class Problem(ProblemLike):
    """Your own function, to be minimised in a box.

    Args:
        f: Takes a point, an array of shape (d,), and returns a number. Optimizers never evaluate
            it outside the box. NaN or an infinity marks a failed point. If `f` is compiled with
            `numba.njit`, whole runs stay in compiled code.
        lower: The lower bounds: one for each coordinate, or one number for all.
        upper: The upper bounds, likewise.
        optimum: The least value of `f` in the box, if you know it.
        dimension: The number of coordinates. It is needed only with two single bounds.
        vectorized: Whether `f` takes an array (n, d) of points and returns their n values.

    Examples:
        >>> problem = bb.Problem(lambda x: x[0] ** 2 + abs(x[1]), [-1, -1], [3, 3], optimum=0)
        >>> problem([2, -1])
        5.0
        >>> problem([[0, 0], [1, 1]])
        array([0., 2.])
    """

    def __init__(
        self,
        f: Callable[[Floats], Any],
        lower: ArrayLike,
        upper: ArrayLike,
        optimum: float | None = None,
        *,
        dimension: int | None = None,
        vectorized: bool = False,
    ) -> None:
        check_is_function(f)
        if not (optimum is None or (isinstance(optimum, Real) and math.isfinite(optimum))):
            raise InputError(
                f"optimum must be the least value of f, a finite number, not {optimum!r}."
            )
        self.f, self.vectorized = f, vectorized
        self._box = Box.of(lower, upper, dimension)
        self._least_value = None if optimum is None else float(optimum)

    @property
    def box(self) -> Box:
        return self._box

    @property
    def least_value(self) -> float | None:
        return self._least_value

    @property
    def has_hard_bounds(self) -> bool:
        return True

    @property
    def name(self) -> str:
        function = getattr(self.f, "func", self.f)
        return getattr(function, "__name__", type(function).__name__)

    @cached_property
    def key(self) -> str:
        return fingerprint(self.seed_key, self.least_value, _content(self.f))

    @property
    def seed_key(self) -> str:
        """A fingerprint of the name and the box, from which the runs are seeded.

        The content would not do, since it changes with Python's version and any counter in `f`.
        """
        return fingerprint(self.name, self.box.lower, self.box.upper)

    @cached_property
    def kernel(self) -> Kernel | None:
        return Kernel(row_by_row(self.f), 0) if is_jitted(self.f) and not self.vectorized else None

    def __call__(self, X: ArrayLike) -> Any:
        return evaluate_with(Kernel(self._evaluate, None), X, self.dimension)

    def __repr__(self) -> str:
        return f"<Problem of {self.name} in {self.dimension}d>"

    def _evaluate(self, _: None, points: Floats, values: Floats) -> None:
        if self.vectorized:
            values[:] = _as_values(self.f(points), len(points))
            return
        for row, point in enumerate(points):
            value = self.f(point)
            values[row] = value if isinstance(value, float) else checked_number(value)


def _as_values(returned: Any, count: int) -> Floats:
    """Return what a vectorized function gave for `count` points as an array of that length."""
    values = np.asarray(unmasked(returned))
    if values.size != count:
        raise InputError(
            f"f must return one number for each of the {count} points, not {returned!r:.80}."
        )
    if values.dtype.kind in "biuf":
        return values.reshape(count)
    return np.array([checked_number(value) for value in values.ravel().tolist()])


def _content(value: Any, depth: int = 0) -> Any:
    """Return a function's code and the values that it refers to, as far as they can be hashed."""
    value = getattr(value, "py_func", value)
    part_of = partial(_content, depth=depth + 1)
    if depth > 8:  # a function may capture itself
        return None
    if isinstance(value, CodeType):
        return [value.co_code.hex(), value.co_names, part_of(value.co_consts)]
    if isinstance(value, tuple | list):
        return list(map(part_of, value))
    if isinstance(value, partial):
        return part_of((value.func, value.args, sorted(value.keywords.items())))
    if hasattr(value, "__code__"):
        scope = getattr(value, "__globals__", {})
        captured = [scope[name] for name in value.__code__.co_names if name in scope]
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # it has no value yet
                captured.append(cell.cell_contents)
        return part_of((value.__code__, value.__defaults__, captured))
    if isinstance(value, ModuleType | type):
        return value.__name__
    with suppress(TypeError):
        return fingerprint(value)
    return [type(value).__name__, part_of(sorted(getattr(value, "__dict__", {}).items()))]
