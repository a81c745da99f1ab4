"""Sampled values with their shift and scale removed, as the black-box features read them."""

from collections.abc import Iterator

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.landscape.invariant.design import BlackBoxDesign

Features = Iterator[tuple[str, Floats]]
"""Yields each feature's name, with its value for each sample."""

TINY = 1e-9  # keeps logarithms and quotients finite, and is well above rounding error

_LARGEST_HEIGHT = 1e12  # in medians


class Samples:
    """The values of m functions at the n points of a design.

    `order` (m, n) lists the points from best to worst, and `ranks` is its inverse. `logs` holds the
    logarithm of each point's height, which is how far its value lies above the best.
    """

    def __init__(self, design: BlackBoxDesign, values: Floats) -> None:
        count, dimension = design.points.shape
        self.design = design
        self.order = np.argsort(values, axis=1)
        self.ranks = np.empty_like(self.order)
        np.put_along_axis(self.ranks, self.order, np.arange(count)[None], axis=1)
        self.best = design.points[self.order[:, 0]]  # (m, d)
        heights = _heights(values, self.order)
        # The true minimum is unknown, so a low quantile stands in for the depth that is left.
        self.logs = np.log(heights + at(heights, self.order[:, [dimension + 1]]) + TINY)


def at(rows: np.ndarray, positions: Ints) -> np.ndarray:
    """Take from each of the rows (m, n) the entries at its own positions (m, ...)."""
    starts = np.arange(0, rows.size, rows.shape[1]).reshape(-1, *[1] * (positions.ndim - 1))
    return rows.take(positions + starts)


def standardise(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / (rms(centred)[:, None] + TINY)


def correlation(first: Floats, second: np.ndarray) -> Floats:
    return np.einsum("mn,mn->m", standardise(first), standardise(second)) / first.shape[1]


def rms(array: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i->...", array, array) / array.shape[-1])


def log(values: Floats) -> Floats:
    return np.log(np.maximum(values, TINY))


def _heights(values: Floats, order: Ints) -> Floats:
    """Return the heights above the best value, divided by their median, or if 0 their maximum."""
    halves = values / 2  # so that no difference overflows
    best, median, worst = at(halves, order[:, [0, order.shape[1] // 2, -1]]).T
    unit = np.where(median > best, median - best, np.where(worst > best, worst - best, 1.0))
    with np.errstate(over="ignore"):
        return np.minimum((halves - best[:, None]) / unit[:, None], _LARGEST_HEIGHT)
