"""Samples in the form that the black-box features read: rid of the shift and scale of y."""

from collections.abc import Iterator

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.landscape.invariant.design import BlackBoxDesign

Features = Iterator[tuple[str, Floats]]
"""A name, and a value for each sample."""

TINY = 1e-9  # under logarithms and denominators of order one; well above rounding error

_LARGEST_HEIGHT = 1e12  # in medians


class Samples:
    """`order`, `ranks` and `logs` are (m, n): m samples on the n points of a design."""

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
    """From each of the rows (m, n) its own positions (m, ...)."""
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
    """Above the best value, in units of the median's height, or else the largest."""
    halves = values / 2  # so that no difference overflows
    best, median, worst = at(halves, order[:, [0, order.shape[1] // 2, -1]]).T
    unit = np.where(median > best, median - best, np.where(worst > best, worst - best, 1.0))
    with np.errstate(over="ignore"):
        return np.minimum((halves - best[:, None]) / unit[:, None], _LARGEST_HEIGHT)
