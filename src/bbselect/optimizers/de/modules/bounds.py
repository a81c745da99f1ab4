"""Correct the trials that have left the box.

Once any trial is outside, modDE maps the whole generation to the unit cube and back, which rounds
every point.
"""

from bbselect.arrays import Floats
from bbselect.jit.decorators import routine
from bbselect.jit.streams import Streams
from bbselect.optimizers.bound_corrections import (
    SATURATE,
    UNCORRECTED,
    corrected,
    from_fraction,
    is_outside,
    to_fraction,
)

_FARTHEST = 1e100  # the covariance of points within this range cannot overflow


@routine
def correct(
    kind: int, streams: Streams, run: int, size: int, parents: Floats, trials: Floats
) -> None:
    """Correct the first `size` trials in place. It is called when any lies outside the box."""
    if kind == SATURATE:  # the default has a loop without branches
        for i in range(size):
            for j in range(trials.shape[1]):
                trials[i, j] = from_fraction(min(max(to_fraction(trials[i, j]), 0.0), 1.0))
        return
    for j in range(trials.shape[1]):
        for i in range(size):
            x = trials[i, j]
            if kind == UNCORRECTED:
                # On a plateau the population drifts outwards, in modDE until it overflows.
                trials[i, j] = min(max(x, -_FARTHEST), _FARTHEST)
                continue
            y = to_fraction(x)
            if is_outside(x):
                y = corrected(kind, streams, run, y, to_fraction(parents[i, j]))
            trials[i, j] = from_fraction(y)
