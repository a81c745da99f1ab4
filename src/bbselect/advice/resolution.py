"""Probe whether a function resolves the tiny steps from which some optimizers estimate its slope.

A sample that fills the box cannot tell: rounding and small noise are finer than its spacing. So
a few more points are evaluated around one of its points, the anchor. They stay in the sample,
where `find_probes` recognises them, also after the sample has been saved and read again.
"""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Bools, Floats, Ints
from bbselect.problems.box import Box

# These only compare values across a population, so rounding and slight noise do not stall them.
# Any other optimizer, such as a user's own, is advised only after a probe.
ROBUST_OPTIMIZERS = frozenset(
    {
        *("modcma", "DiagonalCMA", "IPOP-CMA-ES", "BIPOP-CMA-ES", "OneFifth-ES"),
        *("modde", "modde-lshade", "DifferentialEvolution", "ConfiguredPSO", "GOMEA", "GA"),
    }
)

# Both are lengths in the study's box.
_SHORT_STEP = float(np.sqrt(np.finfo(float).eps))  # that of SciPy's forward differences
_LONG_STEP = 1e-2

_MOST_NOISE = 1e-4  # as a share of the change over a short step
_FLATTEST = 1e-3  # a coordinate counts as having at least this share of the steepest slope
_MOST_SLOPE_ERROR = 0.25  # as a share of the change over a long step
_GOLDEN_RATIO = (1 + 5**0.5) / 2  # rounded changes cannot stand in this ratio by chance


class Probe(NamedTuple):
    """Both fields hold row numbers of a sample."""

    anchor: int
    steps: Ints  # in the order of `probe_points`, and -1 for a point that the sample lacks


def probe_size(dimension: int) -> int:
    """The evaluations that a probe costs. It repeats its anchor, which reveals random noise."""
    return len(_steps(dimension)) + 1


def probe_points(anchors: Floats, box: Box) -> Floats:
    """The points (..., steps, d) around anchors (..., d). Every step leads into the box."""
    inwards = np.where(box.to_standard(anchors) > 0, -box.unit, box.unit)
    return anchors[..., None, :] + _steps(box.dimension) * inwards[..., None, :]


def find_probes(points: Floats, box: Box) -> list[Probe]:
    """The probes, whole or begun, among distinct points (n, d)."""
    row_of = {tuple(point): row for row, point in enumerate(points.tolist())}
    probes = []
    for anchor, first_step in enumerate(probe_points(points, box)[:, 0].tolist()):
        if row_of.get(tuple(first_step), anchor) != anchor:
            steps = probe_points(points[anchor], box).tolist()
            probes.append(Probe(anchor, np.array([row_of.get(tuple(x), -1) for x in steps])))
    return probes


def is_probe_step(probes: list[Probe], count: int) -> Bools:
    """Marks the rows that only a probe asked for. A step lost in rounding is the anchor."""
    steps = [row for probe in probes for row in probe.steps if row != probe.anchor]
    return np.isin(np.arange(count), steps)


def resolves_steps(changes: Floats) -> bool:
    """Whether the changes in value, from an anchor to its `probe_points`, are a smooth function's.

    The short steps along the axes give a gradient, as they would for an optimizer. It must have no
    zero, predict two more short steps precisely, and roughly agree with the slope of long steps.
    """
    long, short, along_axes = changes[:2], changes[2:4], changes[4:]
    steps = _steps(len(along_axes))
    if not np.isfinite(changes).all() or not along_axes.all():
        return False
    gradient, sizes = along_axes / _SHORT_STEP, np.abs(along_axes)
    # A parabola through the anchor and the long steps splits their change into two terms.
    linear, quadratic = 2 * long[0] - long[1] / 2, abs(long[1] / 2 - long[0])
    # In a narrow valley, curvature shows even in short steps, and does an optimizer no harm.
    curvature = 10 * quadratic * np.square(steps[2]).sum() / _LONG_STEP**2
    noise = np.abs(short - steps[2:4] @ gradient).max() - curvature
    # The last term matters only where the long steps happen to follow a contour line.
    long_change = abs(linear) + quadratic + 0.05 * steps[0] @ np.abs(gradient)
    slope_error = abs(linear - steps[0] @ gradient) / long_change
    return bool(
        noise <= _MOST_NOISE * max(sizes.min(), _FLATTEST * sizes.max())
        and slope_error <= _MOST_SLOPE_ERROR
    )


def _steps(dimension: int) -> Floats:
    """Two long steps on one line, two short oblique steps, and a short step along each axis."""
    shares = 0.5 + (_GOLDEN_RATIO * np.arange(1, 2 * dimension + 1)) % 1
    oblique = shares.reshape(2, dimension)
    long = _LONG_STEP * np.outer([1, 2], oblique[0] / np.linalg.norm(oblique[0]))
    return np.vstack([long, _SHORT_STEP * oblique, _SHORT_STEP * np.eye(dimension)])
