"""Random numbers for compiled optimizers: one SplitMix64 stream per run.

A run draws from its own stream only, so its result does not depend on the runs beside it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine

Streams = NDArray[np.uint64]  # (runs,), advanced in place

_LAYERS = 256
_TAIL_START = 3.6541528853610088  # Marsaglia and Tsang (2000), for 256 layers
_LAYER_AREA = 0.00492867323399


def _layer_widths() -> Floats:
    """Return the half-widths of the ziggurat's layers, from the base (with the tail) to the top."""
    widths = [_LAYER_AREA / math.exp(-0.5 * _TAIL_START**2), _TAIL_START]
    while len(widths) < _LAYERS:
        height = _LAYER_AREA / widths[-1] + math.exp(-0.5 * widths[-1] ** 2)
        widths.append(math.sqrt(-2.0 * math.log(height)))
    return np.array([*widths, 0.0])


_WIDTHS = _layer_widths()
_HEIGHTS = np.array([math.exp(-0.5 * width**2) for width in _WIDTHS])


@inline
def _bits(streams: Streams, run: int) -> np.uint64:
    z = streams[run] + np.uint64(0x9E3779B97F4A7C15)
    streams[run] = z
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def _fraction(bits: np.uint64) -> float:
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53


@inline
def uniform(streams: Streams, run: int) -> float:
    """Draw a uniform number in [0, 1)."""
    return _fraction(_bits(streams, run))


@inline
def integer(streams: Streams, run: int, count: int) -> int:
    """Draw a uniform integer from 0 to count - 1."""
    return int(uniform(streams, run) * count)


@inline
def normal(streams: Streams, run: int) -> float:
    """Draw a standard normal number by the ziggurat method."""
    while True:
        bits = _bits(streams, run)
        layer = bits & np.uint64(_LAYERS - 1)
        x = (2.0 * _fraction(bits) - 1.0) * _WIDTHS[layer]
        if abs(x) < _WIDTHS[layer + np.uint64(1)]:
            return x
        if layer == 0:
            return math.copysign(_normal_tail(streams, run), x)
        if _is_under_curve(streams, run, int(np.int64(layer)), x):
            return x


@routine
def _is_under_curve(streams: Streams, run: int, layer: int, x: float) -> bool:
    height = _HEIGHTS[layer] + uniform(streams, run) * (_HEIGHTS[layer + 1] - _HEIGHTS[layer])
    return height < math.exp(-0.5 * x * x)


@routine
def _normal_tail(streams: Streams, run: int) -> float:
    while True:
        x = -math.log(1.0 - uniform(streams, run)) / _TAIL_START
        if -2.0 * math.log(1.0 - uniform(streams, run)) > x * x:
            return _TAIL_START + x
