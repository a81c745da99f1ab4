"""Run nevergrad's restarted SciPy methods from the starting points of a compiled run."""

import itertools
import math
import warnings
from types import SimpleNamespace

import nevergrad as ng
import numpy as np
from hypothesis import strategies as st

from tests.optimizers.replay import Stream, visited

awkward_values = st.lists(
    st.floats(min_value=1e-7) | st.sampled_from([1.0, 1.0 + 2.0**-52, math.nan]), min_size=1
)


def visited_with_restarts(name, function, dimension, budget, seed, x0=None):
    """The points of the library's run, (budget, d), and the evaluations at which descents start."""
    stream, points, starts = Stream(seed), [], []

    def normal(mean, deviation, size):
        starts.append(len(points))
        if x0 is not None and len(starts) == 1:
            return np.array(x0)
        return mean + deviation * np.array([stream.normal() for _ in range(size)])

    def objective(point):
        points.append(point.copy())
        return function(point)

    space = ng.p.Array(shape=(dimension,)).set_bounds(-5, 5)
    space.random_state = SimpleNamespace(normal=normal)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ng.errors.LossTooLargeWarning)
        ng.optimizers.registry[name](space, budget=budget).minimize(objective)
    return np.array(points), [start for start in starts if start < budget]


def replayed(values):
    """An objective that returns these values in turn, wherever it is asked."""
    remaining = iter(values)
    return lambda point: next(remaining)


def assert_survives(optimizer, values, dimension, budget):
    points = visited(optimizer, replayed(itertools.cycle(values)), dimension, budget, seed=0)
    assert points.shape == (budget, dimension)
    assert (np.abs(points) <= 5.0).all()


def rosenbrock(x):
    return 1.0 + float(np.sum(100.0 * (x[1:] - x[:-1] ** 2) ** 2 + (1.0 - x[:-1]) ** 2))


def kinked(x):
    return 1.0 + float(np.sum(np.arange(1, len(x) + 1) * np.abs(x - 1.3)))
