"""Search boxes. Every optimizer works in the standard box [-5, 5]^d, which stands for any other."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError, check_whole

LOWER = -5.0
UPPER = 5.0


@dataclass(frozen=True)
class Box:
    lower: Floats  # (d,)
    upper: Floats  # (d,)

    @classmethod
    def of(cls, lower: ArrayLike, upper: ArrayLike, dimension: int | None = None) -> Self:
        """Check the bounds and return their box. A single number applies to every coordinate."""
        bounds = {"lower": _bound("lower", lower), "upper": _bound("upper", upper)}
        sizes = {name: len(bound) for name, bound in bounds.items() if bound.ndim}
        if dimension is not None:
            check_whole("dimension", dimension, least=1)
            sizes["the dimension"] = dimension
        if not sizes:
            raise InputError(
                "Two single bounds do not tell the dimension. "
                "Pass `dimension=`, or a bound for each coordinate."
            )
        if len(set(sizes.values())) > 1:
            counts = ", ".join(f"{size} by {name}" for name, size in sizes.items())
            raise InputError(f"The numbers of coordinates disagree: {counts}.")
        low, high = (np.full(max(sizes.values()), bound) for bound in bounds.values())
        for axis in np.flatnonzero(low >= high):
            raise InputError(
                f"lower must be below upper, but coordinate {axis + 1} has "
                f"{low[axis]:g} and {high[axis]:g}."
            )
        return cls(low, high)

    @staticmethod
    @cache
    def standard(dimension: int) -> "Box":
        return Box(np.broadcast_to(LOWER, dimension), np.broadcast_to(UPPER, dimension))

    @property
    def dimension(self) -> int:
        return len(self.lower)

    @cached_property
    def is_standard(self) -> bool:
        return bool((self.lower == LOWER).all() and (self.upper == UPPER).all())

    def from_standard(self, points: Floats) -> Floats:
        """Map points from the standard box into this one. Rounding never puts them outside it."""
        return np.clip(self.centre + points * self.unit, self.lower, self.upper)

    def to_standard(self, points: Floats) -> Floats:
        return (points - self.centre) / self.unit

    @property
    def centre(self) -> Floats:
        return self.lower / 2 + self.upper / 2

    @property
    def unit(self) -> Floats:
        """The length in each coordinate of a step of 1 in the standard box."""
        return (self.upper / 2 - self.lower / 2) / UPPER


def _bound(name: str, given: ArrayLike) -> Floats:
    try:
        bound = np.asarray(given, np.float64)
        if bound.ndim <= 1 and bound.size and np.isfinite(bound).all():
            return bound
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be a finite number, or one for each coordinate, not {given!r}.")
