"""Where to sample, and which of somebody else's points can stand for such a sample.

All points here lie in the study's box.
"""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from bbselect.arrays import Floats, Ints
from bbselect.problems.box import LOWER, UPPER

POINTS_FACTOR = 50
FEWEST_POINTS_FACTOR = 30
MOST_PARTS = 10

_CELLS = 2**30  # along each axis, as in SciPy's Sobol sequence
_CANDIDATES = 64  # nearest points that a design point may take its stand-in from
_MOST_UNEVEN = 4.0  # independent uniform points average 1


def to_cells(points: Floats) -> Ints:
    return np.rint((points - LOWER) / (UPPER - LOWER) * _CELLS).astype(np.int64)


def shifted(cells: Ints, seed: int, part: int = 0) -> Floats:
    """Another design from stored Sobol points: a digital shift keeps their balance.

    Importing SciPy's generator would take a third of the time that an answer may.
    """
    shift = np.random.default_rng([seed, part]).integers(_CELLS, size=cells.shape[1])
    return LOWER + (UPPER - LOWER) * ((cells ^ shift) + 0.5) / _CELLS


def planned_points(cells: Ints, seed: int, count: int) -> Floats:
    """At most `count` points: whole designs, and then the first point again, to reveal noise."""
    parts = np.clip((count - 1) // len(cells), 1, MOST_PARTS)
    points = np.vstack([shifted(cells, seed, part) for part in range(parts)])[: count - 1]
    return np.vstack([points, points[:1]])


def even_parts(points: Floats, cells: Ints, seed: int) -> Iterator[Ints]:
    """Disjoint subsets of distinct points, each of a design's size at most, that fill the box.

    Features depend on the number of points and on their spread, so a selector can read only
    samples like those that it was trained on.
    """
    tree, is_free = KDTree(points), np.ones(len(points), bool)
    for part in range(np.clip(round(len(points) / len(cells)), 1, MOST_PARTS)):
        design = shifted(cells, seed, part)
        rows = np.arange(len(points))
        if len(points) > len(design):
            rows = _stand_ins(tree, design, is_free)
        if (
            len(rows) < FEWEST_POINTS_FACTOR * points.shape[1] - 1
            or unevenness(points[rows], design) > _MOST_UNEVEN
        ):
            return
        yield rows


def unevenness(points: Floats, design: Floats) -> float:
    """The energy distance from the design, in units of what uniform points have on average."""
    between, own, designs = (
        cdist(*pair).mean() for pair in ((points, design), (points, points), (design, design))
    )
    return float(len(points) * (2 * between - own - designs) / designs)


def _stand_ins(tree: KDTree, design: Floats, is_free: np.ndarray) -> Ints:
    """For each design point the nearest point that is still free, which it takes."""
    distances, nearest = tree.query(design, min(_CANDIDATES, tree.n))
    rows = []
    for candidates in nearest[np.argsort(distances[:, 0])]:
        for row in candidates[is_free[candidates]][:1]:
            is_free[row] = False
            rows.append(row)
    return np.array(rows, np.int64)
