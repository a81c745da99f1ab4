"""The user's box, which stands for the study's [-5, 5]^d, and what a problem says of itself."""

import sys
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError, check_whole
from bbselect.problems.box import LOWER, UPPER


@dataclass(frozen=True)
class Box:
    lower: Floats  # (d,)
    upper: Floats  # (d,)

    @classmethod
    def of(cls, lower: ArrayLike, upper: ArrayLike, dimension: int | None = None) -> Self:
        """A single number stands for every coordinate."""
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

    @property
    def dimension(self) -> int:
        return len(self.lower)

    def from_study(self, points: Floats) -> Floats:
        """Never outside the box, whatever the rounding."""
        return np.clip(self._centre + points * self.unit, self.lower, self.upper)

    def to_study(self, points: Floats) -> Floats:
        return (points - self._centre) / self.unit

    @property
    def _centre(self) -> Floats:
        return self.lower / 2 + self.upper / 2

    @property
    def unit(self) -> Floats:
        """The length in each coordinate of a step of 1 in the study's box."""
        return (self.upper / 2 - self.lower / 2) / UPPER


def _bound(name: str, given: ArrayLike) -> Floats:
    try:
        bound = np.asarray(given, np.float64)
        if bound.ndim <= 1 and bound.size and np.isfinite(bound).all():
            return bound
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must be a finite number, or one for each coordinate, not {given!r}.")


class Declared(NamedTuple):
    """None where the function does not say."""

    lower: ArrayLike | None = None
    upper: ArrayLike | None = None
    dimension: int | None = None
    maximize: bool = False


def declared_by(f: Any) -> Declared:
    """The box and direction of an ioh, cocoex or MA-BBOB problem."""
    if not callable(f):
        raise InputError(f"f must be a function of one point, not a {type(f).__name__}.")
    if hasattr(f, "meta_data") and hasattr(f, "bounds"):
        if np.asarray(f.bounds.lb).dtype.kind != "f":
            raise InputError("The portfolio is for real variables, and this problem has integers.")
        maximize = f.meta_data.optimization_type.name == "MAX"
        return Declared(f.bounds.lb, f.bounds.ub, f.meta_data.n_variables, maximize)
    if hasattr(f, "lower_bounds") and hasattr(f, "number_of_objectives"):
        if f.number_of_objectives > 1 or f.number_of_constraints or f.number_of_integer_variables:
            raise InputError(
                "The portfolio is for one objective of real variables, with no constraints."
            )
        return Declared(f.lower_bounds, f.upper_bounds, f.dimension)
    # Importing the class would load Numba, and whoever has such a problem has imported it.
    ours = sys.modules.get("bbselect.problems.many_affine")
    if ours and isinstance(f, ours.ManyAffine):
        return Declared(LOWER, UPPER, f.dimension)
    return Declared()
