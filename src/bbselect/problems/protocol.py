"""What the driver needs to know of a problem."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.problems.box import Box

Probe = Callable[[Floats], tuple[float, float]]
"""From one point to its true value, and the value that the optimizer sees, which may be noisy."""


class Kernel(NamedTuple):
    """A compiled `function(data, points, values)` that writes the values (n,) of points (n, d)."""

    function: Callable[[Any, Floats, Floats], None]
    data: Any


@runtime_checkable
class ProblemLike(Protocol):
    """A function to minimise in a box. A class that inherits from this one gets the defaults."""

    @property
    def box(self) -> Box: ...

    @property
    def key(self) -> str:
        """A fingerprint of the problem's content."""

    def __call__(self, X: ArrayLike) -> Any:
        """The values (n,) of points (n, d), or the float of one point (d,)."""

    @property
    def dimension(self) -> int:
        return self.box.dimension

    @property
    def least_value(self) -> float | None:
        """The minimum in the box, or None if it is not known."""
        return None

    @property
    def seed_key(self) -> str:
        """What the random streams of runs on this problem are derived from."""
        return self.key

    @property
    def kernel(self) -> Kernel | None:
        """Evaluates the problem without leaving compiled code, if that is possible."""
        return None

    @property
    def has_hard_bounds(self) -> bool:
        """Whether points outside the box must be moved onto it before they are evaluated."""
        return False


@runtime_checkable
class StatefulProblem(ProblemLike, Protocol):
    """A problem that counts or logs its evaluations, so that runs must take turns on it."""

    def one_run(self) -> AbstractContextManager[Probe]: ...


def as_numbers(name: str, given: ArrayLike) -> Floats:
    """A writable, C-contiguous copy, so that a kernel meets one array type only."""
    try:
        return np.array(given, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from error


def evaluate_with(kernel: Kernel, X: ArrayLike, dimension: int) -> Any:
    """A problem's `__call__`, from a function that only takes batches."""
    points = as_numbers("The points", X)
    if points.ndim not in (1, 2) or points.shape[-1] != dimension:
        raise InputError(
            f"The points must have shape (n, {dimension}) or ({dimension},), not {points.shape}."
        )
    values = np.empty(points.size // dimension)
    kernel.function(kernel.data, points.reshape(-1, dimension), values)
    return values if points.ndim == 2 else float(values[0])
