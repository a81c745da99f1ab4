"""What the black-box features need of the points alone, computed once for all samples on them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from bbselect.arrays import Floats, Ints

RIDGE = 1e-7  # of a Gram matrix's mean diagonal: keeps degenerate designs solvable
_MOST_COUPLED_AXES = 10  # products of two coordinates grow with the square of this
_POINTS_PER_TERM = 2
_ADDITIVE_DEGREES = (4, 12, 48)
_MOST_ADDITIVE_TERMS = 256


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
        """One less the adjusted R², for rows (m, n) of mean 0 and variance 1."""
        count, terms = self.columns.shape
        left = count - np.square(standardised @ self.columns).sum(axis=1)
        return np.maximum(left, 0) / max(count - terms - 1, 1)


class BlackBoxDesign:
    def __init__(self, points: Floats) -> None:
        """`points` (n, d) lie in [-1, 1]."""
        count, dimension = points.shape
        self.points = points
        self.pairs = _coupled_pairs(count, dimension)
        self.terms = self.quadratic_terms(points)
        self.bases = {
            "linear": Basis.of(points),
            "squares": Basis.of(self.terms[:, : 2 * dimension]),
            "quadratic": Basis.of(self.terms),
        }
        most = max(2, min(count // _POINTS_PER_TERM // 2, _MOST_ADDITIVE_TERMS) // dimension)
        for degree in _ADDITIVE_DEGREES:
            waves = np.arange(1, min(degree, most) + 1) * (np.pi / 2)
            additive = np.cos((points[:, :, None] + 1) * waves).reshape(count, -1)
            self.bases[f"additive{degree}"] = Basis.of(np.hstack([self.terms, additive]))
        nearest = KDTree(points).query(points, min(2 * min(dimension, 5) + 3, count))[1]
        self.neighbours: Ints = nearest[:, 1:]  # (n, k), the nearest first
        self.stencils = _stencils(points[self.neighbours] - points[:, None])

    def quadratic_terms(self, points: Floats) -> Floats:
        """Coordinates, their squares, and the products of `pairs`, along the last axis."""
        first, second = self.pairs
        return np.concatenate([points, points**2, points[..., first] * points[..., second]], -1)


def _coupled_pairs(count: int, dimension: int) -> tuple[Ints, Ints]:
    """Pairs among as many leading axes as the points can determine."""
    room = count // _POINTS_PER_TERM - 2 * dimension
    sizes = range(min(dimension, _MOST_COUPLED_AXES) + 1)
    first, second = np.triu_indices(max(s for s in sizes if s * (s - 1) // 2 <= max(room, 0)), 1)
    return first, second


def _stencils(offsets: Floats) -> Floats:
    """Weights (n, k) that predict a point from its neighbours, nearly exactly on a plane."""
    gram = offsets @ offsets.transpose(0, 2, 1)
    size = gram.shape[1]
    damping = 1e-2 * np.trace(gram, axis1=1, axis2=2) / size + RIDGE**2
    gram += damping[:, None, None] * np.eye(size)
    weights = np.linalg.solve(gram, np.ones((len(gram), size, 1)))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)
