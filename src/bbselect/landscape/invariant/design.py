"""The part of the black-box features that depends only on the points, and so is computed once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bbselect.arrays import Floats, Ints

RIDGE = 1e-7  # relative to a Gram matrix's mean diagonal; keeps degenerate designs solvable

_MOST_COUPLED_AXES = 10  # products of two coordinates grow with the square of this
_POINTS_PER_TERM = 2
_ADDITIVE_DEGREES = (4, 12, 48)
_MOST_ADDITIVE_TERMS = 256
_MOST_NEIGHBOURS = 192
_POINTS_PER_BLOCK = 256
_PLANE_DAMPING = 1e-2  # this and the next are in mean squared distances to the neighbours
_CURVE_WIDTH = 8.0
_CURVE_NUGGET = 1e-6
_CURVE_LEVEL = 10.0  # prior variance of the constant term


@dataclass(frozen=True)
class Basis:
    """A linear model's terms, orthonormal over the points and orthogonal to a constant."""

    columns: Floats  # (n, terms)

    @classmethod
    def of(cls, terms: Floats) -> Self:
        terms = terms - terms.mean(axis=0)
        spread, axes = np.linalg.eigh(terms.T @ terms)
        kept = spread > RIDGE * spread.mean()
        return cls(terms @ (axes[:, kept] / np.sqrt(spread[kept])))

    def unexplained(self, standardised: Floats) -> Floats:
        """Return 1 minus the adjusted R², for rows (m, n) of mean 0 and variance 1."""
        count, terms = self.columns.shape
        left = count - np.square(standardised @ self.columns).sum(axis=1)
        return np.maximum(left, 0) / max(count - terms - 1, 1)


class BlackBoxDesign:
    """Sample points, with their neighbours and the bases of the models that are fitted on them.

    `plane`, `curve` and `slope` hold weights for each point's nearest neighbours. The first two
    predict the point's value from its neighbours' values, and the third estimates its gradient.
    """

    def __init__(self, points: Floats) -> None:
        """`points` (n, d) lie in [-1, 1]."""
        count, dimension = points.shape
        self.points = points
        self.pairs = _coupled_pairs(count, dimension)
        terms = self.quadratic_terms(points)
        self.bases = {
            "linear": Basis.of(points),
            "squares": Basis.of(terms[:, : 2 * dimension]),
            "quadratic": Basis.of(terms),
        }
        most = max(2, min(count // _POINTS_PER_TERM // 2, _MOST_ADDITIVE_TERMS) // dimension)
        for degree in _ADDITIVE_DEGREES:
            waves = np.arange(1, min(degree, most) + 1) * (np.pi / 2)
            additive = np.cos((points[:, :, None] + 1) * waves).reshape(count, -1)
            self.bases[f"additive{degree}"] = Basis.of(np.hstack([terms, additive]))
        self.central_first = np.argsort(np.square(points).sum(axis=1), kind="stable")
        self.adjacent = 2 * min(dimension, 5) + 2  # how many neighbours surround a point
        reach = min(_MOST_NEIGHBOURS, max(count // 4, self.adjacent))
        blocks = np.array_split(np.arange(count), -(-count // _POINTS_PER_BLOCK))
        parts = zip(*(self._surroundings(rows, reach) for rows in blocks), strict=True)
        self.nearest, self.plane, self.curve, self.slope = map(np.concatenate, parts)

    def quadratic_terms(self, points: Floats) -> Floats:
        """Join the coordinates, their squares, and the products of `pairs`, along the last axis."""
        first, second = self.pairs
        return np.concatenate([points, points**2, points[..., first] * points[..., second]], -1)

    def _surroundings(self, rows: Ints, reach: int) -> tuple[np.ndarray, ...]:
        """Return each point followed by its neighbours (rows, 1 + reach), and their weights."""
        points, few = self.points, min(self.points.shape[1], 5)
        remoteness = np.square(points).sum(axis=1) - 2 * points[rows] @ points.T
        remoteness[np.arange(len(rows)), rows] = -np.inf  # ahead of its own duplicates
        nearest = np.argpartition(remoteness, reach, axis=1)[:, : reach + 1]
        by_distance = np.argsort(np.take_along_axis(remoteness, nearest, 1), axis=1)
        nearest = np.take_along_axis(nearest, by_distance, 1)
        offsets = points[nearest[:, 1 : 1 + min(10 * few, 40)]] - points[rows, None]
        slope = np.linalg.pinv(offsets[:, : 4 * few], rtol=RIDGE)
        return nearest, _plane(offsets[:, : self.adjacent]), _curve(offsets), slope


def _coupled_pairs(count: int, dimension: int) -> tuple[Ints, Ints]:
    """Pair up as many of the first coordinates as a model on this many points can fit."""
    room = max(count // _POINTS_PER_TERM - 2 * dimension, 0)
    sizes = range(min(dimension, _MOST_COUPLED_AXES) + 1)
    first, second = np.triu_indices(max(s for s in sizes if s * (s - 1) // 2 <= room), 1)
    return first, second


def _plane(offsets: Floats) -> Floats:
    """Return weights that predict a value from its neighbours, almost exactly on a plane."""
    gram = _relative_gram(offsets)
    return _weights(gram + _PLANE_DAMPING * np.eye(gram.shape[1]), np.ones(gram.shape[:2]))


def _curve(offsets: Floats) -> Floats:
    """Return the weights of a wide Gaussian kernel, which predict any smooth function closely."""
    gram = _relative_gram(offsets)
    squares = np.diagonal(gram, axis1=1, axis2=2)
    between = squares[:, :, None] + squares[:, None] - 2 * gram
    among, towards = (np.exp(-s / (2 * _CURVE_WIDTH)) + _CURVE_LEVEL for s in (between, squares))
    return _weights(among + _CURVE_NUGGET * np.eye(gram.shape[1]), towards)


def _relative_gram(offsets: Floats) -> Floats:
    gram = offsets @ offsets.transpose(0, 2, 1)
    return gram / (np.trace(gram, axis1=1, axis2=2) / gram.shape[1] + RIDGE**2)[:, None, None]


def _weights(matrices: Floats, right: Floats) -> Floats:
    weights = np.linalg.solve(matrices, right[..., None])[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)
