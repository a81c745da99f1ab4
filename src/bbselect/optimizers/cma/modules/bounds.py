"""The ways to move a coordinate that has left the box."""

from bbselect.arrays import Floats
from bbselect.jit.decorators import routine
from bbselect.jit.streams import Streams, normal, uniform
from bbselect.problems.box import LOWER, UPPER

CORRECTIONS = (None, "saturate", "unif_resample", "COTN", "toroidal", "mirror")
_NONE, _SATURATE, _RESAMPLE, _COTN, _TOROIDAL, _MIRROR = range(len(CORRECTIONS))
_WIDTH = UPPER - LOWER


@routine
def correct(correction: int, points: Floats, streams: Streams, run: int) -> None:
    """Correct the points (n, d) in place."""
    if correction == _NONE:
        return
    for j in range(points.shape[1]):
        for k in range(len(points)):
            if LOWER <= points[k, j] <= UPPER:
                continue
            position = (points[k, j] - LOWER) / _WIDTH
            nearest = 1.0 if position > 0 else 0.0
            if correction == _SATURATE:
                position = nearest
            elif correction == _RESAMPLE:
                position = uniform(streams, run)
            elif correction == _COTN:
                position = abs(nearest - abs(normal(streams, run) / 3))
            elif correction == _TOROIDAL:
                position -= position // 1.0
            else:
                crossings = position // 1.0
                position = abs(position - crossings - crossings % 2.0)
            points[k, j] = LOWER + _WIDTH * position
