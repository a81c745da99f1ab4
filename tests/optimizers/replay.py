"""Tools for showing that a compiled optimizer visits the very points that its library does."""

import numba
import numpy as np

from bbselect.jit import streams
from tests.driving import drive

_uniform = numba.njit(lambda state: streams.uniform(state, 0))
_normal = numba.njit(lambda state: streams.normal(state, 0))
_integer = numba.njit(lambda state, count: streams.integer(state, 0, count))


class Stream:
    """The random numbers of the compiled run with this seed, to hand to a library."""

    def __init__(self, seed):
        self._state = np.array([seed], np.uint64)

    def uniform(self):
        return _uniform(self._state)

    def normal(self):
        return _normal(self._state)

    def integer(self, count):
        return _integer(self._state, count)


def visited(optimizer, function, dimension, budget, seed):
    """The points of one compiled run, (n, d). The run ends early if a value reaches 1e-8."""
    return drive(optimizer, function, dimension, budget, [seed])[1]
