"""The user's box, in which a coordinate may be fixed or be searched on a log scale."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Bools, Floats
from bbselect.errors import InputError
from bbselect.problems.box import LOWER, UPPER, Box
from bbselect.problems.protocol import as_numbers


@dataclass(frozen=True)
class Space:
    """Maps between the user's points and those of the box that the optimizer searches."""

    lower: Floats  # (d,)
    upper: Floats  # (d,)
    is_log: Bools  # (d,)

    @classmethod
    def of(
        cls, lower: ArrayLike, upper: ArrayLike, log: ArrayLike, dimension: int | None = None
    ) -> Self:
        """A single value stands for every coordinate. `dimension` is used if all three are."""
        given = {"lower": _finite("lower", lower), "upper": _finite("upper", upper)}
        given["log"] = np.asarray(log)
        if given["log"].dtype != bool or given["log"].ndim > 1:
            raise InputError(f"log must be True or False, or one for each coordinate, not {log!r}.")
        sizes = {name: len(array) for name, array in given.items() if array.ndim}
        if len(set(sizes.values())) > 1:
            counts = ", ".join(f"{size} by {name}" for name, size in sizes.items())
            raise InputError(f"The numbers of coordinates disagree: {counts}.")
        if not (dimension := max(sizes.values(), default=dimension)):
            raise InputError(
                "Two single bounds do not tell the dimension. Give a bound for each coordinate, "
                "such as lower=[0] for one coordinate or lower=[0] * 5 for five."
            )
        low, high, is_log = (np.full(dimension, array) for array in given.values())
        for axis in np.flatnonzero(low > high):
            raise InputError(
                f"lower must not be above upper, but coordinate {axis + 1} has "
                f"{low[axis]:g} and {high[axis]:g}."
            )
        is_log &= low < high
        for axis in np.flatnonzero(is_log & (low <= 0)):
            raise InputError(
                f"A log scale needs positive bounds, but coordinate {axis + 1} starts at "
                f"{low[axis]:g}. Raise that bound, or give `log` a flag for each coordinate."
            )
        return cls(low, high, is_log)

    @property
    def dimension(self) -> int:
        return len(self.lower)

    @cached_property
    def searched(self) -> Box:
        """The box of the coordinates that are not fixed, after any logarithm is taken."""
        return Box(self.to_searched(self.lower), self.to_searched(self.upper))

    @cached_property
    def is_plain(self) -> bool:
        """Whether the searched box is the user's own."""
        return bool(self._is_free.all() and not self.is_log.any())

    def to_searched(self, points: Floats) -> Floats:
        return self._scaled(points)[..., self._is_free]

    def from_searched(self, searched: Floats) -> Floats:
        """Map points (n, free coordinates) into the user's box. This may return its argument."""
        if self.is_plain:
            return searched
        points = np.zeros((len(searched), self.dimension))
        points[:, self._is_free] = searched
        np.exp(points, out=points, where=self.is_log)
        # The limits undo any rounding, and they put the fixed coordinates in their place.
        return np.minimum(np.maximum(points, self.lower, out=points), self.upper, out=points)

    def to_standard(self, points: Floats) -> Floats:
        return np.clip(self.searched.to_standard(self.to_searched(points)), LOWER, UPPER)

    def from_standard(self, points: Floats) -> Floats:
        return self.from_searched(self.searched.from_standard(points))

    def inside(self, name: str, given: ArrayLike, slack: float = 0.0) -> Floats:
        """Return points (n, d) of the box. `slack` is the share of its width that is clipped."""
        points = np.atleast_2d(as_numbers(name, given))
        if points.ndim > 2 or points.shape[1] != self.dimension:
            raise InputError(
                f"{name} must have {self.dimension} coordinate(s) for each point, as the bounds "
                f"do, but its shape is {np.shape(given)}."
            )
        clipped = np.clip(points, self.lower, self.upper)
        is_near = np.abs(points - clipped) <= slack * self.upper - slack * self.lower
        for row, axis in np.argwhere(~is_near):
            which = f"Point {row + 1} of {name}" if len(points) > 1 else name
            raise InputError(
                f"{which} lies outside the box: coordinate {axis + 1} is {points[row, axis]}, "
                f"and must be from {self.lower[axis]} to {self.upper[axis]}."
            )
        return clipped

    @cached_property
    def _is_free(self) -> Bools:
        return Box(self._scaled(self.lower), self._scaled(self.upper)).unit > 0

    def _scaled(self, points: Floats) -> Floats:
        return np.log(points, out=points.copy(), where=self.is_log)


def _finite(name: str, given: ArrayLike) -> Floats:
    bound = as_numbers(name, given)
    if bound.ndim > 1 or not bound.size or not np.isfinite(bound).all():
        raise InputError(
            f"{name} must be a finite number, or one for each coordinate, not {given!r}."
        )
    return bound
