"""Check that earlier evaluations are of the function at hand, by repeating a few of them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from bbselect.advice.samples import split
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.formats.user_tables import place
from bbselect.problems.box import Box

_REPEATS = 4  # further calls after a mismatch, which tell noise from another function
_NOISE_RANGES = 10  # how far a noisy function's old value may lie from its new ones
_FULL_DIGITS = 14  # a point with no more digits than this may have been rounded when it was saved

# Both are shares of a value's size among the others.
_EXACT, _ROUNDED = 1e-12, 1e-2


def check_same_function(
    sample: pd.DataFrame, evaluate: Callable[[Floats], float], box: Box
) -> list[Floats]:
    """Repeat the lowest, the median and the highest value, and refuse another function's sample.

    `evaluate` gives NaN for a failure. Returns the new rows that show the function to be noisy.
    """
    sample = sample[np.isfinite(split(sample)[1])]
    points, values = split(sample)
    if not len(values):
        return []
    lowest, median, highest = np.argsort(values)[[0, len(values) // 2, -1]]
    noisy_rows = []
    for row in dict.fromkeys([lowest, median, highest]):
        point, old = np.clip(points[row], box.lower, box.upper), values[row]
        spread = max(abs(old - values[median]), values[median] - values[lowest])
        share = _ROUNDED if _may_be_rounded(points[row]) else _EXACT
        tolerance = share * spread + _EXACT * abs(old)
        first = evaluate(point)
        if abs(first - old) <= tolerance:
            continue
        new = np.array([first, *(evaluate(point) for _ in range(_REPEATS))])
        new = new[np.isfinite(new)]
        if not len(new) or np.abs(new - old).min() > tolerance + _NOISE_RANGES * np.ptp(new):
            outcome = f"returns {new.item(0)!r}" if len(new) else "fails"
            raise InputError(
                f"{place(sample, sample.index[row])} has the value {old.item()!r} at "
                f"{point.tolist()}, where f {outcome}. These evaluations are of another function, "
                "or f has changed. Leave them out, or name a new journal."
            )
        noisy_rows += [np.append(point, value) for value in new]
    return noisy_rows


def _may_be_rounded(point: Floats) -> bool:
    return all(x in (float(f"{x:.{_FULL_DIGITS}g}"), float(np.float32(x))) for x in point.tolist())
