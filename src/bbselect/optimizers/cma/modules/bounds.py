"""Correct the candidates that have left the box."""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import routine
from bbselect.jit.streams import Streams
from bbselect.optimizers.bound_corrections import UNCORRECTED, corrected, from_fraction, to_fraction
from bbselect.problems.box import LOWER, UPPER

_NO_PARENT = math.nan  # none of modcma's corrections reads it


@routine
def correct(kind: int, points: Floats, streams: Streams, run: int) -> None:
    """Correct the points (n, d) in place."""
    if kind == UNCORRECTED:
        return
    for j in range(points.shape[1]):
        for k in range(len(points)):
            if not LOWER <= points[k, j] <= UPPER:
                y = corrected(kind, streams, run, to_fraction(points[k, j]), _NO_PARENT)
                points[k, j] = from_fraction(y)
