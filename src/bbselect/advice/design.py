"""Where to sample, and which of somebody else's points can stand for such a sample.

Points lie in the study's box, unless a function takes another.
"""

from collections.abc import Iterator

import numpy as np

from bbselect.advice.resolution import probe_size
from bbselect.arrays import Bools, Floats, Ints
from bbselect.landscape.distances import distances
from bbselect.problems.box import LOWER, UPPER, Box

POINTS_FACTOR = 50
FEWEST_POINTS_FACTOR = 30
MOST_PARTS = 10
MOST_POINTS = 10_000  # a larger sample is thinned at random to this many
MOST_FAILURES = 0.05  # as a share of the sample

_CELLS = 2**30  # along each axis, as in SciPy's Sobol sequence
_TWINS = 0.05  # points this close, such as those of a probe, stand for one design point only
_MOST_UNEVEN = 4.0  # independent uniform points average 1


def to_cells(points: Floats) -> Ints:
    return np.rint((points - LOWER) / (UPPER - LOWER) * _CELLS).astype(np.int64)


def shifted(cells: Ints, seed: int, part: int = 0) -> Floats:
    """Another design from stored Sobol points: a digital shift keeps their balance.

    Importing SciPy's generator would take a third of the time that an answer may.
    """
    shift = np.random.default_rng([seed, part]).integers(_CELLS, size=cells.shape[1])
    return LOWER + (UPPER - LOWER) * ((cells ^ shift) + 0.5) / _CELLS


def planned_points(cells: Ints, seed: int, evaluations: int) -> Floats:
    """The points of whole designs, less the last few if a probe needs their evaluations."""
    parts = np.clip((evaluations - 1) // len(cells), 1, MOST_PARTS)
    points = np.vstack([shifted(cells, seed, part) for part in range(parts)])
    return points[: evaluations - probe_size(cells.shape[1])]


def is_design_point(points: Floats, box: Box) -> Bools:
    """Marks the points of this box that a design of any seed can have: the centres of cells."""
    width = (UPPER - LOWER) / _CELLS
    in_standard = box.to_standard(points)
    off_centre = np.abs((in_standard - LOWER) % width - width / 2)
    rounding = 8 * np.spacing(np.maximum(np.abs(box.lower), np.abs(box.upper))) / box.unit
    return ((off_centre <= rounding) & (np.abs(in_standard) <= UPPER + rounding)).all(axis=1)


def even_parts(points: Floats, cells: Ints, seed: int) -> Iterator[Ints]:
    """Disjoint subsets of distinct points, each of a design's size at most, that fill the box.

    Features depend on the number of points and on their spread, so a selector can read only
    samples like those that it was trained on.
    """
    free = np.sort(np.random.default_rng(seed).permutation(len(points))[:MOST_POINTS])
    for part in range(np.clip(round(len(points) / len(cells)), 1, MOST_PARTS)):
        design = shifted(cells, seed, part)
        rows = free[_stand_ins(points[free], design)]
        if (
            len(rows) < fewest_usable(points.shape[1])
            or unevenness(points[rows], design) > _MOST_UNEVEN
        ):
            return
        yield rows
        free = np.setdiff1d(free, rows)


def fewest_usable(dimension: int) -> float:
    """Return the size of the smallest sample, less its probe and the failures it may have."""
    return (1 - MOST_FAILURES) * FEWEST_POINTS_FACTOR * dimension - probe_size(dimension)


def unevenness(points: Floats, design: Floats) -> float:
    """The energy distance from the design, in units of what uniform points have on average."""
    between, own, designs = (
        distances(*pair).mean() for pair in ((points, design), (points, points), (design, design))
    )
    return float(len(points) * (2 * between - own - designs) / designs)


def _stand_ins(points: Floats, design: Floats) -> Ints:
    """Each design point takes the nearest point that is still free, the best matched first.

    They come in the design's order, on which some features depend.
    """
    apart = distances(design, points)
    rows = np.full(len(design), -1)
    for wanted in np.argsort(apart.min(axis=1))[: len(points)]:
        if np.isfinite(apart[wanted, row := apart[wanted].argmin()]):
            rows[wanted] = row
            apart[:, np.square(points - points[row]).sum(axis=1) < _TWINS**2] = np.inf
    return rows[rows >= 0]
