"""Check that earlier evaluations are of the function at hand, by repeating a few of them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, DecimalTuple
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from bbselect.advice.samples import split
from bbselect.arrays import Floats, Ints
from bbselect.errors import InputError
from bbselect.formats.user_tables import place
from bbselect.problems.box import Box

_REPEATS = 4  # further calls after a mismatch, which tell noise from another function
_NOISE_RANGES = 10  # how far a noisy function's old value may lie from its new ones
_NEIGHBOURS, _MOST_MISSES = 8, 2  # around an outlier; a few of them may be outliers too
_FULL_DIGITS = 15  # a number with more digits was not rounded when it was saved
_TRAILING_ZEROS = 4  # a rounded number may show this many digits fewer than others like it
_FEWEST_DIGITS = 3  # a column of round numbers, such as 100, was hardly saved with fewer
_COARSEST_POINT = 0.01  # of the box's width; coarser coordinates are a grid's, and exact
_FLOAT_ERROR = 1e-12  # of a value's size among the others
_WOULD_BE_THE_RESULT = (
    "That value would become the result, though the values around it repeat, so it may be an "
    "outlier. Name a new journal, and pass this one as `sample=`."
)


def check_same_function(
    sample: pd.DataFrame,
    f: Callable[[Floats], float],
    box: Box,
    most_calls: float = math.inf,
    maximize: bool = False,
    kind: Literal["design", "sample", "journal"] = "design",
) -> list[Floats]:
    """Repeat the best, the median and the worst value, and refuse another function's sample.

    `f` gives NaN for a failure. A difference that `most_calls` calls cannot explain is refused.
    Returns the new rows that show `f` to be noisy.

    `kind` says what the evaluations are. A `design` is for features, so each value must be right.
    A `sample` may hold outliers among values that repeat. So may a `journal`, but not as its best
    value, which may become the result. Only a journal is sure to have all its digits.
    """
    is_exact = kind == "journal"
    sample = sample[np.isfinite(split(sample)[1])]
    if not len(sample):
        return []
    check = _Check(*split(sample), f, box, most_calls, is_exact)
    ranking = np.argsort(check.values)[:: -1 if maximize else 1]
    noisy_rows = []

    def refusal(row: int, new: Floats, advice: str) -> InputError:
        outcome = f"returns {new.item(0)!r}" if len(new) else "fails"
        return InputError(
            f"{place(sample, sample.index[row])} has the value {check.values.item(row)!r} at "
            f"{check.point(row).tolist()}, where f {outcome}. {advice}"
        )

    resaved = ", or the file was saved again with fewer digits" if is_exact else ""
    has_changed = (
        f"These evaluations are of another function, or f has changed{resaved}. Leave them out, "
        "or name a new journal."
    )
    for row in dict.fromkeys(ranking[[0, len(ranking) // 2, -1]]):
        if check.calls_left <= 0:
            break
        point, old = check.point(row), check.values[row]
        first, tolerance = check.repeat(row)
        if abs(first - old) <= tolerance:
            continue
        new = np.array([first, *(check.evaluate(point) for _ in range(_REPEATS))])
        new = new[np.isfinite(new)]
        is_noise = len(new) and np.abs(new - old).min() <= tolerance + _NOISE_RANGES * np.ptp(new)
        # The new values may hold an outlier too, and would then pass for noise.
        looks_exact = not is_noise or np.mean(new == np.median(new)) > 0.5
        if kind != "design" and looks_exact and check.neighbours_agree(row):
            if row == ranking[0] and kind == "journal":
                raise refusal(row, new, _WOULD_BE_THE_RESULT)
            if row == ranking[0] and not check.finds_best_true_value(ranking):
                raise refusal(row, new, has_changed)
        elif is_noise:
            noisy_rows += [np.append(point, value) for value in new]
        else:
            raise refusal(row, new, has_changed)
    return noisy_rows


@dataclass
class _Check:
    """Calls of `f` at the points of a sample. They give NaN once there are none left."""

    points: Floats
    values: Floats
    f: Callable[[Floats], float]
    box: Box
    calls_left: float
    is_exact: bool

    def point(self, row: int) -> Floats:
        return np.clip(self.points[row], self.box.lower, self.box.upper)

    def evaluate(self, point: Floats) -> float:
        self.calls_left -= 1
        return self.f(point) if self.calls_left >= 0 else math.nan

    def repeat(self, row: int) -> tuple[float, float]:
        """Return the new value, and how far from the old one rounding may have put it."""
        point, old, box = self.point(row), self.values[row], self.box
        least, median = self._least_and_median
        tolerance = _FLOAT_ERROR * (max(abs(old - median), median - least) + abs(old))
        new = self.evaluate(point)
        if self.is_exact:
            return new, tolerance
        tolerance += _rounding(self.values, row)
        if abs(new - old) <= tolerance:
            return new, tolerance
        # A saved point may be rounded, and only the function can tell how much that matters.
        steps = [_rounding(column, row) for column in self.points.T]
        for step in np.diag(np.minimum(steps, _COARSEST_POINT * (box.upper - box.lower))):
            for moved in np.clip([point + step, point - step], box.lower, box.upper):
                if abs(new - old) > tolerance and (moved != point).any():
                    tolerance += np.nan_to_num(abs(self.evaluate(moved) - new))
        return new, tolerance

    def agrees(self, row: int) -> bool:
        new, tolerance = self.repeat(row)
        return bool(abs(new - self.values[row]) <= tolerance)

    def neighbours_agree(self, row: int) -> bool:
        """An outlier stands alone. So does a change of `f` that reaches no other point."""
        distances = np.linalg.norm((self.points - self.points[row]) * self._per_width, axis=1)
        nearest = [it for it in np.argsort(distances) if distances[it]][:_NEIGHBOURS]
        misses = _NEIGHBOURS - len(nearest)
        for neighbour in nearest:
            if misses > _MOST_MISSES:
                break
            misses += not self.agrees(neighbour)
        return misses <= _MOST_MISSES

    def finds_best_true_value(self, ranking: Ints) -> bool:
        """Repeat the rows after the best until one agrees, so that a search can start from it."""
        return any(map(self.agrees, ranking[1 : _NEIGHBOURS + len(ranking) // 10]))

    @cached_property
    def _least_and_median(self) -> Floats:
        return np.sort(self.values)[[0, len(self.values) // 2]]

    @property
    def _per_width(self) -> Floats:
        widths = self.box.upper - self.box.lower
        return 1 / np.where(widths > 0, widths, np.inf)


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
