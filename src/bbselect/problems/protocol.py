"""The interface through which the driver uses a problem, and helpers to implement it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.problems.box import Box

Probe = Callable[[Floats], tuple[float, float]]
"""Takes a point, and returns its true value and the possibly noisy one that the optimizer sees."""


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
        """Return the values (n,) of points (n, d), or the float of one point (d,)."""

    @property
    def dimension(self) -> int:
        return self.box.dimension

    @property
    def least_value(self) -> float | None:
        """The minimum in the box, or None if it is not known."""
        return None

    @property
    def seed_key(self) -> str:
        """The text from which the seeds of the runs on this problem are derived."""
        return self.key

    @property
    def kernel(self) -> Kernel | None:
        """The compiled function that evaluates the problem, or None if there is none."""
        return None

    @property
    def has_hard_bounds(self) -> bool:
        """Whether points outside the box must be moved onto it before they are evaluated."""
        return False


@runtime_checkable
class StatefulProblem(ProblemLike, Protocol):
    """A problem that counts or logs its evaluations, so that runs must take turns on it."""

    def one_run(self) -> AbstractContextManager[Probe]: ...


def unmasked(given: Any) -> Any:
    """Put NaN where a masked array is masked. Converting it would expose arbitrary numbers."""
    return np.ma.filled(given.astype(np.float64), np.nan) if np.ma.isMaskedArray(given) else given


def as_numbers(name: str, given: ArrayLike) -> Floats:
    """Return a writable, C-contiguous copy, so that kernels compile for one array type only."""
    try:
        return np.array(unmasked(given), np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from error


def evaluate_with(kernel: Kernel, X: ArrayLike, dimension: int) -> Any:
    """Evaluate one point or several with a kernel. Problems use this for their `__call__`."""
    points = as_numbers("The points", X)
    if points.ndim not in (1, 2) or points.shape[-1] != dimension:
        raise InputError(
            f"The points must have shape (n, {dimension}) or ({dimension},), not {points.shape}."
        )
    values = np.empty(points.size // dimension)
    kernel.function(kernel.data, points.reshape(-1, dimension), values)
    return values if points.ndim == 2 else float(values[0])


def as_number(result: Any) -> float | None:
    """Return a function's result as a float, or None unless it holds exactly one real number."""
    try:
        item = np.asarray(unmasked(result)).item()
        return None if isinstance(item, str | bytes) else float(item)
    except (TypeError, ValueError, OverflowError):
        return None


def checked_number(result: Any) -> float:
    """Return a function's result as a float, and refuse anything but one real number."""
    if (value := as_number(result)) is None:
        raise InputError(f"f must return one number, not {result!r:.80}.")
    return value


def check_is_function(f: object) -> None:
    if not callable(f):
        raise InputError(f"f must be a function of one point, not a {type(f).__name__}.")


def coco_key(suite: str, function: int, dimension: int, instance: int) -> str:
    """Return the key of a problem in one of COCO's suites, whichever code evaluates it."""
    return f"{suite} {function} {dimension} {instance}"
