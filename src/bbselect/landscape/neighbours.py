"""Each point's nearest neighbours. Equal distances are ordered by row, not at random."""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import lean_kernel
from bbselect.landscape.ela.design import Design

# A search that finds nothing in the list goes through all points, so this affects only speed.
_LISTED = 12


class Neighbours(NamedTuple):
    rows: Ints  # (n, k), nearest first, without the point itself
    distances: Floats  # (n, k)


def nearest_neighbours(design: Design) -> Neighbours:
    shape = design.size, min(_LISTED, design.size - 1)
    rows, squares = np.empty(shape, dtype=np.int64), np.full(shape, np.inf)
    _list_nearest(design.coordinates, rows, squares, np.empty(design.size))
    return Neighbours(rows, np.sqrt(squares))


@lean_kernel
def squared_distances(coordinates: Floats, point: int, out: Floats) -> None:
    """Write the squared distances from one of the points (d, n) to the first len(out) of them."""
    d = len(coordinates)
    for j in range(len(out)):
        out[j] = 0.0
    for axis in range(0, d - 1, 2):  # two axes a pass halve the traffic to `out`
        first, second = coordinates[axis], coordinates[axis + 1]
        a, b = first[point], second[point]
        for j in range(len(out)):
            out[j] = out[j] + (first[j] - a) * (first[j] - a) + (second[j] - b) * (second[j] - b)
    if d % 2:
        last = coordinates[d - 1]
        a = last[point]
        for j in range(len(out)):
            out[j] += (last[j] - a) * (last[j] - a)


@lean_kernel
def _list_nearest(coordinates: Floats, rows: Ints, squares: Floats, work: Floats) -> None:
    """Search by brute force, which beats a k-d tree from about 5d on and breaks ties by row."""
    n, listed = rows.shape
    for i in range(n):
        squared_distances(coordinates, i, work)
        work[i] = np.inf
        limit = np.inf
        for j in range(n):
            square = work[j]
            if square < limit:
                slot = listed - 1
                while slot > 0 and squares[i, slot - 1] > square:
                    squares[i, slot] = squares[i, slot - 1]
                    rows[i, slot] = rows[i, slot - 1]
                    slot -= 1
                squares[i, slot] = square
                rows[i, slot] = j
                limit = squares[i, listed - 1]
