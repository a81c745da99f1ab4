"""Checks of the arguments that `minimize` and `Optimizer` share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bbselect.advice.space import Space
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.optimizers.names import LARGEST_AUTO_DIMENSION, METHOD_BEYOND_AUTO
from bbselect.optimizers.options import whole_number
from bbselect.problems.protocol import as_numbers

check_budget = whole_number(1, 10**18)
check_seed = whole_number(0, 2**64 - 1)


def check_flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def check_auto_dimension(space: Space) -> None:
    if space.searched.dimension > LARGEST_AUTO_DIMENSION:
        raise InputError(
            f"The optimizer `auto` searches at most {LARGEST_AUTO_DIMENSION} coordinates, not "
            f"{space.searched.dimension:,}. For more, use `minimize` with "
            f"method={METHOD_BEYOND_AUTO!r}."
        )


def dimension_of(x0: ArrayLike | None) -> int | None:
    return None if x0 is None else as_numbers("x0", x0).size


def start_point(x0: ArrayLike | None, space: Space) -> Floats | None:
    """Return `x0` as a point (d,) of the box. A single number stands for every coordinate."""
    if x0 is None:
        return None
    point = as_numbers("x0", x0)
    return space.inside("x0", point.ravel() if point.ndim else np.full(space.dimension, point))[0]
