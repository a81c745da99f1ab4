"""A sample's checked points and values, with the quantities that several feature sets share."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.landscape.ela.moments import Standardised, standardise
from bbselect.problems.box import LOWER, UPPER

MIN_POINTS = 4
# The largest regression has about 2 d² terms at each point: 0.5 GB at both of these limits.
MAX_POINTS = 20_000
MAX_DIMENSION = 40
MAX_COORDINATE = 1e150  # squared distances must not overflow
MAX_VALUE = 1e307  # nor must differences of values

Bounds = tuple[ArrayLike, ArrayLike]
T = TypeVar("T")


class Design:
    """The points X (n, d) at which any number of functions are sampled.

    `bounds` is a (lower, upper) pair of numbers or of d-vectors; only the limo features use it.
    `ic_start` is the row of X at which the tour of the ic features starts.
    """

    def __init__(self, X: ArrayLike, bounds: Bounds = (LOWER, UPPER), ic_start: int = 0) -> None:
        points = _checked_points(X)
        self.size, self.dimension = points.shape
        self.coordinates = np.array(points.T, order="C")  # (d, n): loops over points vectorise
        self.lower, self.upper = _checked_bounds(bounds, self.dimension)
        self.ic_start = _checked_start(ic_start, self.size)
        self._derived: dict[Callable[[Design], Any], Any] = {}

    @cached_property
    def standard(self) -> Standardised:
        """The coordinates (d, n) as standard scores."""
        return standardise(self.coordinates)

    def once(self, derive: Callable[["Design"], T]) -> T:
        """Return `derive(self)`, which is computed at first use and then kept."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]

    def checked_values(self, y: ArrayLike) -> Floats:
        """Check the values of one function (n,) or of several (m, n), and return them as floats."""
        values = _as_floats(y, "y")
        if values.ndim not in (1, 2) or values.shape[-1] != self.size:
            raise InputError(
                f"X has {self.size} points, so y must have shape ({self.size},) or "
                f"(samples, {self.size}), not {values.shape}."
            )
        _check_magnitude(values, "y", MAX_VALUE)
        return values


class Samples:
    """The values (m, n) of m functions on one design."""

    def __init__(self, values: Floats) -> None:
        self.values = np.array(values, order="C")  # a writable copy: one signature per kernel

    @cached_property
    def standard(self) -> Standardised:
        return standardise(self.values)

    @cached_property
    def ascending(self) -> Floats:
        return np.sort(self.values, axis=1)

    def quantiles(self, percents: tuple[int, ...]) -> Floats:
        """Return each function's quantiles, as (m, len(percents))."""
        return np.quantile(self.ascending, np.divide(percents, 100), axis=1).T.copy()


def _checked_points(X: ArrayLike) -> Floats:
    points = _as_floats(X, "X")
    if points.ndim != 2:
        raise InputError(f"X must have shape (points, dimension), not {points.shape}.")
    size, dimension = points.shape
    if not MIN_POINTS <= size <= MAX_POINTS:
        raise InputError(f"Features need {MIN_POINTS} to {MAX_POINTS:,} points; X has {size:,}.")
    if not 1 <= dimension <= MAX_DIMENSION:
        raise InputError(f"Features need 1 to {MAX_DIMENSION} dimensions; X has {dimension}.")
    _check_magnitude(points, "X", MAX_COORDINATE)
    if (points == points[0]).all():
        raise InputError("All points of X are the same.")
    return points


def _checked_bounds(bounds: Bounds, dimension: int) -> tuple[Floats, Floats]:
    try:
        lower, upper = (np.full(dimension, side, dtype=np.float64) for side in bounds)
    except (TypeError, ValueError):
        raise InputError(
            f"bounds must be (lower, upper), each a number or {dimension} numbers, not {bounds!r}."
        ) from None
    if not (np.isfinite([lower, upper]).all() and (lower < upper).all()):
        raise InputError(f"bounds must be finite, with lower below upper, not {bounds!r}.")
    return lower, upper


def _checked_start(ic_start: int, size: int) -> int:
    if not isinstance(ic_start, int | np.integer) or not 0 <= ic_start < size:
        raise InputError(f"ic_start must be a row of X, from 0 to {size - 1}, not {ic_start!r}.")
    return int(ic_start)


def _as_floats(data: ArrayLike, name: str) -> Floats:
    try:
        if np.iscomplexobj(data):
            raise TypeError("it holds complex numbers")
        return np.asarray(data, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of real numbers: {error}") from None


def _check_magnitude(array: Floats, name: str, limit: float) -> None:
    usable = np.abs(array) <= limit
    if not usable.all():
        first = np.argwhere(~usable)[0].tolist()
        raise InputError(
            f"{name}{first} is {array[tuple(first)]}, but {name} must be finite and within "
            f"±{limit:g}. Drop or replace such entries ({(~usable).sum()} of {array.size})."
        )
