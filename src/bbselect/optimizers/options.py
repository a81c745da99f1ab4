"""The types of optimizers' options.

Each type is annotated with a function `(name, value)` that checks a value and returns it in one
standard form. So `1` and `1.0`, or a list and an array, give equal optimizers, which share their
compiled code. Kernels do not check array bounds, so these checks are all that protects them.
"""

from collections.abc import Callable
from numbers import Real
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.problems.box import LOWER, UPPER, Box

Check = Callable[[str, Any], Any]

LARGEST_POPULATION = 10_000  # the time to rank a population grows with the square of its size


def whole_number(least: int, most: int = LARGEST_POPULATION) -> Check:
    def check(name: str, value: Any) -> int:
        if not _is_between(value, least, most) or value != int(value):
            raise InputError(
                f"{name} must be a whole number from {least} to {most:,}, not {value!r}."
            )
        return int(value)

    return check


def number(least: float, most: float) -> Check:
    def check(name: str, value: Any) -> float:
        if not _is_between(value, least, most):
            raise InputError(f"{name} must be a number from {least:g} to {most:g}, not {value!r}.")
        return float(value)

    return check


def number_for_each(least: float, most: float) -> Check:
    """Accept one number for the whole population, or one for each individual."""
    check_one = number(least, most)

    def check(name: str, value: Any) -> float | tuple[float, ...]:
        array = _finite_array(name, value, "a number, or one for each individual", axes=(0, 1))
        numbers = tuple(check_one(name, each) for each in array.ravel().tolist())
        return numbers[0] if len(numbers) == 1 else numbers

    return check


def one_of(*choices: str | None) -> Check:
    def check(name: str, value: Any) -> str | None:
        if not isinstance(value, str | None) or value not in choices:
            known = ", ".join("None (null in YAML)" if it is None else repr(it) for it in choices)
            raise InputError(f"{name} must be one of {known}, not {value!r}.")
        return choices[choices.index(value)]

    return check


def none_means(default: Any) -> Check:
    """Accept None for the default, where the optimizer's library does."""
    return lambda _, value: default if value is None else value


def _flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be true or false, not {value!r}.")
    return bool(value)


def _point(name: str, value: Any) -> float | tuple[float, ...]:
    expected = "a point, or one number for all coordinates"
    array = _finite_array(name, value, expected, axes=(0, 1, 2))
    if array.ndim == 2 and array.shape[1] > 1:  # modcma writes a point as one column
        raise InputError(f"{name} must be {expected}, not an array of shape {array.shape}.")
    return tuple(array.ravel().tolist()) if array.ndim else float(array)


def _points(name: str, value: Any) -> tuple[tuple[float, ...], ...]:
    array = _finite_array(name, value, "an array with one point in each row", axes=(2,))
    return tuple(map(tuple, array.tolist()))


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"{name} must be a text that is not empty, not {value!r}.")
    return value


check_step_size = number(1e-12, 1e3)

Flag = Annotated[bool, _flag]
Name = Annotated[str | None, _text]
Point = Annotated[ArrayLike | None, _point]
Points = Annotated[ArrayLike | None, _points]
StepSize = Annotated[float, check_step_size]


def to_standard_box(name: str, given: ArrayLike, box: Box) -> Floats:
    """Map a point (d,) or points (n, d) from a problem's box to the standard box."""
    points = np.asarray(given, np.float64) if np.ndim(given) else np.full(box.dimension, given)
    if points.shape[-1] != box.dimension:
        raise InputError(
            f"{name} has {points.shape[-1]} coordinate(s), but the problem has {box.dimension}."
        )
    for *row, axis in np.argwhere((points < box.lower) | (points > box.upper)):
        which = f"Point {row[0] + 1} of {name}" if row else name
        raise InputError(
            f"{which} lies outside the problem's box: coordinate {axis + 1} is "
            f"{points[*row, axis]}, and must be from {box.lower[axis]} to {box.upper[axis]}."
        )
    return np.clip(box.to_standard(points), LOWER, UPPER)


def _is_between(value: Any, least: float, most: float) -> bool:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return is_number and least <= value <= most


def _finite_array(name: str, value: Any, expected: str, axes: tuple[int, ...]) -> Floats:
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} must be {expected}, but its rows differ in length.") from None
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise InputError(f"{name} must hold finite numbers only, not {value!r}.")
    if array.ndim not in axes or not array.size:
        raise InputError(f"{name} must be {expected}, not an array of shape {array.shape}.")
    return array.astype(np.float64)
