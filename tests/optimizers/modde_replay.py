"""Run the modde library on the random numbers of a compiled run."""

from functools import partial
from types import SimpleNamespace
from unittest import mock

import ioh
import numpy as np
from modde import ModularDE
from modde.parameters import Parameters

from tests.optimizers.replay import Stream

POINTS = np.random.default_rng(0).uniform(-5, 5, (9, 3))

# Each case has modde's arguments, our start, and the points that modde is to begin with.
OTHER_OPTIONS = [
    ({"lambda_": 3, "F": np.array([0.9]), "CR": np.array([0.1])}, {}, []),
    ({"lambda_": 7, "F": np.linspace(0, 2, 7), "CR": np.linspace(0, 1, 7)}, {}, []),
    ({"lambda_": 25, "F": np.array([0.7])}, {"x0": POINTS[0]}, POINTS[:1]),
    ({"lambda_": 9}, {"population": POINTS}, POINTS),
]


def bbob(function, dimension):
    """A BBOB function whose minimum is 1, so that no run ends early."""
    problem = ioh.get_problem(function, 1, dimension)
    return lambda point: problem(point) - problem.optimum.y + 1.0


class ReplayedState:
    """Stands in for modde's `RandomState`, for DE/rand/1/bin.

    modde draws a kind of number for the whole generation at once, and we draw individual by
    individual. So the first request of such a group draws all of it, and keeps the rest for later.
    """

    def __init__(self, seed):
        self.stream = Stream(seed)
        self.kept = []

    def table(self, draw, *shape):
        return np.reshape([draw() for _ in range(np.prod(shape))], shape)

    def donor_offsets(self, size):
        return 1 + self.table(partial(self.stream.integer, size - 1), size, 3)

    def randint(self, low, high=None, size=None):
        if self.kept:
            return self.kept.pop(0)(low)
        assert (low, size) == (1, (high, 3))
        return self.donor_offsets(high)

    def rand(self, dimension, size):
        draws = self.table(self.stream.uniform, size, 1 + dimension)
        self.kept.append(lambda _: (draws[:, 0] * dimension).astype(int))
        return draws[:, 1:].T

    def uniform(self):
        return 0.5  # only compared with the chance of an oppositional generation, which is 0


def library_points(state, function, dimension, budget, given=(), **settings):
    """The first `budget` points that modde evaluates, (budget, d)."""
    points = []

    def problem(point):
        points.append(point.copy())
        problem.state.evaluations += 1
        return function(point)

    problem.state = SimpleNamespace(evaluations=0, optimum_found=False)
    parameters = Parameters(dimension, budget=budget, **settings)
    parameters.rng = state

    def sampler(size):
        drawn = -5 + state.table(state.stream.uniform, size - len(given), dimension) * 10
        return np.array([*given, *drawn])

    parameters.sampler = sampler
    # NumPy's default sort leaves the order of ties open.
    with mock.patch("numpy.argsort", partial(np.argsort, kind="stable")):
        ModularDE(problem, parameters=parameters).run()
    return np.array(points[:budget])
