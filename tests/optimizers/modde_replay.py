"""Run the modde library on the random numbers of a compiled run."""

from functools import partial
from types import SimpleNamespace
from unittest import mock

import ioh
import numpy as np
from modde import ModularDE
from modde.parameters import Parameters

from tests.optimizers.replay import Stream


def bbob(function, dimension):
    """A BBOB function whose minimum is 1, so that no run ends early."""
    problem = ioh.get_problem(function, 1, dimension)
    return lambda point: problem(point) - problem.optimum.y + 1.0


class ReplayedState:
    """Stands in for modde's `RandomState`.

    modde draws a kind of number for the whole generation at once, and we draw individual by
    individual. So the first request of such a group draws all of it, and keeps the rest for later.
    """

    def __init__(self, seed, parameters):
        self.stream, self.parameters, self.kept = Stream(seed), parameters, []

    def table(self, draw, *shape):
        return np.reshape([draw() for _ in range(np.prod(shape, dtype=int))], shape)

    def donor_offsets(self, size):
        it = self.parameters
        pairs = it.mutation_n_comps > it.use_archive
        donors = it.min_lambda - 2 * it.mutation_n_comps + 2 * pairs
        has_leader = it.mutation_reference == "pbest"
        draws = self.table(self.stream.uniform, size, donors + 2 * has_leader + it.use_archive)
        if has_leader:
            self.kept.append(lambda low, high: low + (high - low) * draws[:, donors])
            self.kept.append(lambda counts: (draws[:, donors + 1] * counts.astype(int)).astype(int))
        if it.use_archive:
            self.kept.append(lambda count: (draws[:, -1] * count).astype(int))
        unused = np.zeros((size, it.min_lambda - donors))
        return 1 + (np.hstack([draws[:, :donors], unused]) * (size - 1)).astype(int)

    def randint(self, low, high=None, size=None):
        if self.kept:
            return self.kept.pop(0)(low)
        return self.donor_offsets(high) if size else self.stream.integer(low)

    def rand(self, dimension, size):
        draws = self.table(self.stream.uniform, size, 1 + dimension)
        self.kept.append(lambda _: (draws[:, 0] * dimension).astype(int))
        return draws[:, 1:].T

    def uniform(self, low=None, high=None, size=()):
        if self.kept:
            return self.kept.pop(0)(low, high)
        return self.table(self.stream.uniform, *np.atleast_1d(size))

    def choice(self, count, size, replace):
        if replace:
            return self.table(partial(self.stream.integer, count), size)
        survivors = list(range(count))
        while len(survivors) > size:
            survivors[self.stream.integer(len(survivors))] = survivors[-1]
            survivors.pop()
        return np.array(survivors)

    def normal(self, mean, deviation, size):
        return mean + deviation * self.table(self.stream.normal, *np.atleast_1d(size))

    def standard_cauchy(self, size):
        return self.table(lambda: self.stream.normal() / self.stream.normal(), size)


class ReplayedDE(ModularDE):
    def select(self):
        super().select()
        # The next number is only compared with the chance of an oppositional generation, 0.
        self.parameters.rng.kept.append(lambda *_: 0.5)


def library_points(function, dimension, budget, seed, given=(), **settings):
    """The first `budget` points that modde evaluates, (budget, d)."""
    points = []

    def problem(point):
        points.append(point.copy())
        problem.state.evaluations += 1
        return function(point)

    problem.state = SimpleNamespace(evaluations=0, optimum_found=False)
    for name in settings.keys() & {"F", "CR"}:
        settings[name] = np.array(settings[name], np.float64, ndmin=1)
    parameters = Parameters(dimension, budget=budget, seed=seed, **settings)
    state = parameters.rng = ReplayedState(seed, parameters)
    sample = parameters.sampler

    def sampler(size):
        if parameters.base_sampler == "uniform":
            drawn = -5 + state.table(state.stream.uniform, size - len(given), dimension) * 10
        else:
            drawn = sample(size - len(given))
        return np.array([*given, *drawn])

    parameters.sampler = sampler
    # NumPy's default sort leaves the order of ties open.
    with mock.patch("numpy.argsort", partial(np.argsort, kind="stable")):
        ReplayedDE(problem, parameters=parameters).run()
    return np.array(points[:budget])
