"""Check that earlier evaluations are of the function at hand, by repeating a few of them."""

import math
from collections.abc import Callable
from decimal import Decimal, DecimalTuple

import numpy as np
import pandas as pd

from bbselect.advice.samples import split
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.formats.user_tables import place
from bbselect.problems.box import Box

_REPEATS = 4  # further calls after a mismatch, which tell noise from another function
_NOISE_RANGES = 10  # how far a noisy function's old value may lie from its new ones
_FULL_DIGITS = 15  # a number with more digits was not rounded when it was saved
_TRAILING_ZEROS = 4  # a rounded number may show this many digits fewer than others like it
_FEWEST_DIGITS = 3  # a column of round numbers, such as 100, was hardly saved with fewer
_COARSEST_POINT = 0.01  # of the box's width; coarser coordinates are a grid's, and exact
_FLOAT_ERROR = 1e-12  # of a value's size among the others


def check_same_function(
    sample: pd.DataFrame,
    f: Callable[[Floats], float],
    box: Box,
    most_calls: float = math.inf,
    is_exact: bool = False,
    maximize: bool = False,
) -> list[Floats]:
    """Repeat the best, the median and the worst value, and refuse another function's sample.

    `f` gives NaN for a failure. A difference that `most_calls` calls cannot explain is refused.
    `is_exact` says that the sample was saved with all its digits. Returns the new rows that show
    the function to be noisy.
    """
    calls = 0

    def evaluate(point: Floats) -> float:
        nonlocal calls
        calls += 1
        return f(point) if calls <= most_calls else math.nan

    def rounding(column: Floats, row: int) -> float:
        return 0.0 if is_exact else _rounding(column, row)

    sample = sample[np.isfinite(split(sample)[1])]
    points, values = split(sample)
    if not len(values):
        return []
    lowest, median, highest = np.argsort(values)[[0, len(values) // 2, -1]]
    noisy_rows = []
    for row in dict.fromkeys([highest, median, lowest] if maximize else [lowest, median, highest]):
        if calls >= most_calls:
            break
        point, old = np.clip(points[row], box.lower, box.upper), values[row]
        spread = max(abs(old - values[median]), values[median] - values[lowest])
        tolerance = rounding(values, row) + _FLOAT_ERROR * (spread + abs(old))
        first = evaluate(point)
        if abs(first - old) <= tolerance:
            continue
        # A saved point may be rounded, and only the function can tell how much that matters.
        steps = [rounding(column, row) for column in points.T]
        for step in np.diag(np.minimum(steps, _COARSEST_POINT * (box.upper - box.lower))):
            for moved in np.clip([point + step, point - step], box.lower, box.upper):
                if abs(first - old) > tolerance and (moved != point).any():
                    tolerance += np.nan_to_num(abs(evaluate(moved) - first))
        if abs(first - old) <= tolerance:
            continue
        new = np.array([first, *(evaluate(point) for _ in range(_REPEATS))])
        new = new[np.isfinite(new)]
        if not len(new) or np.abs(new - old).min() > tolerance + _NOISE_RANGES * np.ptp(new):
            outcome = f"returns {new.item(0)!r}" if len(new) else "fails"
            resaved = ", or the file was saved again with fewer digits" if is_exact else ""
            raise InputError(
                f"{place(sample, sample.index[row])} has the value {old.item()!r} at "
                f"{point.tolist()}, where f {outcome}. These evaluations are of another function, "
                f"or f has changed{resaved}. Leave them out, or name a new journal."
            )
        noisy_rows += [np.append(point, value) for value in new]
    return noisy_rows


def _rounding(column: Floats, row: int) -> float:
    """Return how far saving may have moved one number, judging by the digits of its column.

    A file has a fixed number of decimals or of significant digits, or is in single precision.
    """
    number = column[row]
    with np.errstate(over="ignore"):
        is_single = number == float(np.float32(number))
    error = 2.0**-24 * abs(number) if is_single else 0.0
    if len(_digits(number.item()).digits) > _FULL_DIGITS:
        return error
    shown = list(map(_digits, column.tolist()))
    # The column may also hold later evaluations, which have all their digits.
    rounded = [x for x in shown if len(x.digits) <= len(shown[row].digits) + _TRAILING_ZEROS]
    last_place = min(0, *(int(x.exponent) for x in rounded))
    if number:
        digits = max(_FEWEST_DIGITS, *(len(x.digits) for x in rounded))
        last_place = max(last_place, Decimal(number).adjusted() - digits + 1)
    return error + 0.5 * 10.0**last_place


def _digits(number: float) -> DecimalTuple:
    return Decimal(repr(number)).normalize().as_tuple()
