"""Handle a problem whose values are too large for the targets to be told apart."""

import math

from bbselect.errors import InputError
from bbselect.running.targets import FINAL_TARGET


def check_targets_are_resolved(problem: str, least_value: float | None) -> None:
    """Near a large least value, rounding would make a far worse point count as a success."""
    if least_value is not None and (step := math.ulp(least_value)) > FINAL_TARGET:
        raise InputError(
            f"{problem} has the least value {least_value:g}, where floating-point numbers lie "
            f"{step:.2g} apart, so a precision of {FINAL_TARGET:g} cannot be measured. Leave the "
            "constant out of the function, or divide the function by a constant."
        )


def reference_below(best_found: float) -> float:
    """Return the value to measure precision against where the least value is not known.

    Where floating-point numbers lie further apart than the last target, rounding makes much worse
    points equal to the best one. Against the next number below it, a precision is an upper bound,
    and so no run reaches a target that rounding hides.
    """
    is_coarse = math.isfinite(best_found) and math.ulp(best_found) > FINAL_TARGET
    return best_found - math.ulp(best_found) if is_coarse else best_found
