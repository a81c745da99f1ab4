"""Run one of nevergrad's optimizers on the random numbers of a compiled run."""

import math
import warnings

import nevergrad as ng
import numpy as np

from tests.optimizers.replay import Stream


class _RandomState:
    """The part of NumPy's `RandomState` that nevergrad's DE and PSO use."""

    def __init__(self, seed, given):
        self._stream, self._given = Stream(seed), list(given)

    def randint(self, count):
        return self._stream.integer(count)

    def uniform(self, low=0.0, high=1.0, size=None):
        assert (low, high) == (0, 1)
        if self._given:
            return (np.array(self._given.pop(0)) + 5) / 10
        return _draw(self._stream.uniform, size)

    def normal(self, size):
        return _draw(self._stream.normal, size)


def _draw(number, size):
    return number() if size is None else np.array([number() for _ in np.ndindex(size)])


def visited_by_nevergrad(configuration, function, dimension, budget, seed, given=()):
    """The points of the library's run, (budget, d). Its first draws yield the given points."""
    space = ng.p.Array(shape=(dimension,)).set_bounds(-5, 5)
    space.random_state = _RandomState(seed, given)
    points = []

    def objective(point):
        points.append(point.copy())
        return function(point)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ng.errors.LossTooLargeWarning)
        configuration(space, budget=budget).minimize(objective)
    return np.array(points)


# Mapping these to the unit cube and back does not round them.
STARTS = [[-5.0, 2.5], [0.0, 1.25], [5.0, -3.75]]
# A population's size, the start as our option, and the same start as points given to nevergrad.
START_CASES = [(2, {}, []), (7, {"x0": STARTS[0]}, STARTS[:1]), (3, {"population": STARTS}, STARTS)]

# All of these stay above the last target, so that no run ends early.


def rastrigin(x):
    z = x - 1.3
    return 1.0 + float(np.sum(z * z + 10.0 * (1.0 - np.cos(2.0 * np.pi * z))))


def slope(x):
    """Lowest in a corner, so that points keep bouncing."""
    return 1.0 + 100.0 * float(np.sum(5.0 - x))


def terraces(x):
    """Full of ties."""
    return 1.0 + math.floor(x @ x)


def flat(x):
    return 1.0


def mostly_undefined(x):
    """NaN, infinite and huge values, which nevergrad takes for equal."""
    if x[0] < 2.0:
        return math.nan if x[1] < 0.0 else math.inf
    return 10.0 ** (10.0 + 4.0 * x[1]) + 1.0
