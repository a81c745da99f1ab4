"""The ways to bring back a coordinate that has left the box (Kononova et al., 2024).

modcma has the first six, and modDE all of them. They work on fractions of the box's width. COTN's
normal step can cross the whole box, and is not cut short.
"""

import math

import numpy as np

from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, normal, uniform
from bbselect.problems.box import LOWER, UPPER

# The kernels know a correction by its position. The later ones may need a parent.
CMA_CORRECTIONS = (None, "saturate", "unif_resample", "COTN", "toroidal", "mirror")
DE_CORRECTIONS = (*CMA_CORRECTIONS, "hvb", "expc_target", "expc_center", "exps")
UNCORRECTED, SATURATE, _RESAMPLE, _COTN, _TOROIDAL, _MIRROR = range(6)
_HALFWAY, _EXPC_TARGET, _EXPC_CENTRE, _EXPS = range(6, 10)

_WIDTH = UPPER - LOWER


@inline
def is_outside(x: float) -> bool:
    return (x < LOWER) | (x > UPPER)


@inline
def to_fraction(x: float) -> float:
    return (x - LOWER) / _WIDTH


@inline
def from_fraction(y: float) -> float:
    return LOWER + _WIDTH * y


@inline
def corrected(kind: int, streams: Streams, run: int, y: float, parent: float) -> float:
    """Return the fraction that replaces `y`, which lies outside [0, 1]."""
    bound, boxes = 1.0 if y > 0 else 0.0, np.floor(y)
    if kind == SATURATE:
        return bound
    if kind == _RESAMPLE:
        return uniform(streams, run)
    if kind == _COTN:
        return abs(bound - abs(1 / 3 * normal(streams, run)))
    if kind == _TOROIDAL:
        return y - boxes
    if kind == _MIRROR:
        return abs(y - boxes - boxes % 2)
    if kind == _HALFWAY:
        return 0.5 * bound + 0.5 * parent
    # The other three draw an exponential distance from the bound, which is cut off at `reach`.
    reach = abs(bound - parent) if kind == _EXPC_TARGET else 0.5 if kind == _EXPC_CENTRE else 1.0
    distance = -math.log(1 + uniform(streams, run) * (math.exp(-reach) - 1))
    return abs(2 * bound - (bound + distance))
