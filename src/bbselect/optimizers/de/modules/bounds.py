"""The corrections of coordinates that lie outside the box (Kononova et al., 2024).

They work in the unit cube. Once any trial is outside, modDE maps the whole generation there and
back, which rounds every point. COTN's normal step can cross the whole box, and is not cut short.
"""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine
from bbselect.jit.streams import Streams, normal, uniform
from bbselect.optimizers.de.modules.choices import (
    COTN,
    EXPC_CENTRE,
    EXPC_TARGET,
    HALFWAY,
    MIRROR,
    RESAMPLE,
    SATURATE,
    TOROIDAL,
    UNCORRECTED,
)
from bbselect.problems.box import LOWER, UPPER

_WIDTH = UPPER - LOWER
_FARTHEST = 1e100  # the covariance of points within this range cannot overflow


@routine
def correct(
    kind: int, streams: Streams, run: int, size: int, parents: Floats, trials: Floats
) -> None:
    """Correct the first `size` trials in place. It is called when any lies outside the box."""
    if kind == SATURATE:
        for i in range(size):
            for j in range(trials.shape[1]):
                trials[i, j] = LOWER + _WIDTH * min(max(_fraction(trials[i, j]), 0.0), 1.0)
        return
    for j in range(trials.shape[1]):
        for i in range(size):
            x = trials[i, j]
            if kind == UNCORRECTED:
                # On a plateau the population drifts outwards, in modDE until it overflows.
                trials[i, j] = min(max(x, -_FARTHEST), _FARTHEST)
                continue
            y = _fraction(x)
            if is_outside(x):
                y = _corrected(kind, streams, run, y, _fraction(parents[i, j]))
            trials[i, j] = LOWER + _WIDTH * y


@inline
def is_outside(x: float) -> bool:
    return (x < LOWER) | (x > UPPER)


@inline
def _fraction(x: float) -> float:
    return (x - LOWER) / _WIDTH


@inline
def _corrected(kind: int, streams: Streams, run: int, y: float, parent: float) -> float:
    bound, boxes = 1.0 if y > 0 else 0.0, math.floor(y)
    if kind == RESAMPLE:
        return uniform(streams, run)
    if kind == COTN:
        return abs(bound - abs(1 / 3 * normal(streams, run)))
    if kind == TOROIDAL:
        return y - boxes
    if kind == MIRROR:
        return abs(y - boxes - boxes % 2)
    if kind == HALFWAY:
        return 0.5 * bound + 0.5 * parent
    # The other three draw an exponential distance from the bound, which is cut off at `reach`.
    reach = abs(bound - parent) if kind == EXPC_TARGET else 0.5 if kind == EXPC_CENTRE else 1.0
    distance = -math.log(1 + uniform(streams, run) * (math.exp(-reach) - 1))
    return abs(2 * bound - (bound + distance))
