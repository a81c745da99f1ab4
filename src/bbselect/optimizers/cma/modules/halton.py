"""Halton sequences, each run's with its own random permutation of each digit, as in SciPy."""

import math
from functools import cache
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.streams import Streams, integer, uniform

BINARY_PLACES = 27  # no coordinate repeats within two to this power of points


class Halton(NamedTuple):
    """Coordinate j is (numerator + tail) / base^places, and counts in base `layout[j, 0]`."""

    layout: Ints  # (d, 4) the base, its places, base^places, and where its `worth` starts
    worth: Ints  # (runs, n) what a digit adds to the numerator, by coordinate, place and digit
    digits: Ints  # (runs, d, BINARY_PLACES) of the position in the sequence, lowest first
    numerators: Ints  # (runs, d)
    tails: Floats  # (runs, d) the sum of the further places, whose digits never change


def new_halton(runs: int, d: int) -> Halton:
    """Return sequences that `scramble` must prepare."""
    layout, size = _layout(d)
    return Halton(
        layout=layout,
        worth=np.zeros((runs, size), np.int64),
        digits=np.zeros((runs, d, BINARY_PLACES), np.int64),
        numerators=np.zeros((runs, d), np.int64),
        tails=np.zeros((runs, d)),
    )


@cache
def _layout(d: int) -> tuple[Ints, int]:
    primes = (n for n in count(2) if all(n % k for k in range(2, math.isqrt(n) + 1)))
    layout, size = np.zeros((d, 4), np.int64), 0
    for j, base in enumerate(islice(primes, d)):
        places = math.ceil(BINARY_PLACES / math.log2(base))
        layout[j] = base, places, base**places, size
        size += base * places
    return layout, size


@routine
def scramble(halton: Halton, streams: Streams, run: int) -> None:
    worth = halton.worth[run]
    for j in range(len(halton.layout)):
        base, places, unit, first = halton.layout[j]
        for _ in range(places):
            unit //= base
            for digit in range(base):  # Fisher and Yates's shuffle, from the inside out
                other = first + integer(streams, run, digit + 1)
                worth[first + digit] = worth[other]
                worth[other] = digit * unit
            halton.numerators[run, j] += worth[first]
            first += base
        halton.tails[run, j] = uniform(streams, run)


@inline
def read(halton: Halton, run: int, point: Floats) -> None:
    for j in range(len(point)):
        point[j] = (halton.numerators[run, j] + halton.tails[run, j]) / halton.layout[j, 2]


@inline
def advance(halton: Halton, run: int) -> None:
    worth = halton.worth[run]
    for j in range(len(halton.layout)):
        base, first = halton.layout[j, 0], halton.layout[j, 3]
        for place in range(halton.layout[j, 1]):
            old = halton.digits[run, j, place]
            halton.digits[run, j, place] = new = old + 1 if old + 1 < base else 0
            halton.numerators[run, j] += worth[first + new] - worth[first + old]
            if new:
                break
            first += base
