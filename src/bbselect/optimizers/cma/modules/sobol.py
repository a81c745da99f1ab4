"""Sobol' sequences, each run's with its own random linear scramble and shift, as in SciPy."""

from functools import cache
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.streams import Streams, integer

DIGITS = 30  # binary digits of a coordinate
_MOST_DIRECTIONS = 26  # a sequence repeats after two to this power of points


class Sobol(NamedTuple):
    directions: Ints  # (n, d) the direction numbers, which give 2^n points
    scrambled: Ints  # (runs, n, d)
    point: Ints  # (runs, d) the next point, times 2^DIGITS
    position: Ints  # (runs,) of that point in the sequence


def new_sobol(runs: int, d: int, points: int) -> Sobol:
    """Return sequences of at least this many points, which `scramble` must prepare."""
    directions = _directions(d, min(points.bit_length(), _MOST_DIRECTIONS))
    scrambled = np.zeros((runs, *directions.shape), np.int64)
    return Sobol(directions, scrambled, np.zeros((runs, d), np.int64), np.zeros(runs, np.int64))


@cache
def _directions(d: int, count: int) -> Ints:
    """In Gray code order, point 2^(k+1) - 1 of the plain sequence is direction number k."""
    directions = np.zeros((count, d), np.int64)
    if count:
        from scipy.stats import qmc  # slow to import

        engine = qmc.Sobol(d, scramble=False, bits=DIGITS)
        for k in range(count):
            engine.fast_forward(2 ** (k + 1) - 1 - engine.num_generated)
            directions[k] = engine.random(1)[0] * 2**DIGITS
    return directions


@routine
def scramble(sobol: Sobol, streams: Streams, run: int) -> None:
    count, d = sobol.directions.shape
    for j in range(d):
        sobol.point[run, j] = integer(streams, run, 1 << DIGITS)
        for digit in range(DIGITS):
            column = (1 << digit) + integer(streams, run, 1 << digit)
            for k in range(count):
                sobol.scrambled[run, k, j] ^= column * (sobol.directions[k, j] >> digit & 1)


@inline
def read(sobol: Sobol, run: int, point: Floats) -> None:
    for j in range(len(point)):
        point[j] = sobol.point[run, j] * 0.5**DIGITS


@inline
def advance(sobol: Sobol, run: int) -> None:
    k = 0
    while sobol.position[run] >> k & 1 and k + 1 < len(sobol.directions):
        k += 1
    sobol.position[run] += 1
    for j in range(sobol.point.shape[1]):
        sobol.point[run, j] ^= sobol.scrambled[run, k, j]
