"""Print how far our GOMEA strays from the package's points, on the package's random numbers.

The package's generator cannot be replaced, so ours is. That needs NUMBA_DISABLE_JIT=1, and hence
a process of its own. Each argument is a JSON list of a BBOB function (0 is flat), a dimension, a
budget and, optionally, the size of the first population and the range in which it starts.
"""

import json
import math
import sys
from unittest import mock

import gomea
import ioh
import numpy as np

from bbselect.optimizers.gomea import generation as gomea_generation
from bbselect.optimizers.gomea import optimizer as ours
from bbselect.optimizers.nevergrad_space import bounce
from bbselect.problems.function import Problem
from bbselect.running.driver import run


class StandardLibraryRandom:
    """The numbers that libstdc++ makes of a Mersenne Twister."""

    def __init__(self, seed):
        self.twister = np.random.RandomState(seed)

    def word(self):
        return int.from_bytes(self.twister.bytes(4), "little")

    def integer(self, count):
        while (drawn := self.word() // ((2**32 - 1) // count)) >= count:
            pass
        return drawn

    def uniform(self, *_):
        return (self.word() + self.word() * 2**32) / 2**64

    def normal(self, *_):
        while True:
            x, y = 2 * self.uniform() - 1, 2 * self.uniform() - 1
            if 0 < (square := x * x + y * y) <= 1:
                return y * math.sqrt(-2 * math.log(square) / square)

    def shuffle(self, order, *_):
        places = [0] if len(order) % 2 else [0, self.word() >> 31]
        while (done := len(places)) < len(order):  # one word places two entries
            places += divmod(self.integer((done + 1) * (done + 2)), done + 2)
        for i, place in enumerate(places):
            order[i] = order[place]
            order[place] = i


def package_points(function, dimension, budget, seed, size, lower, upper):
    points = []

    class Fitness(gomea.fitness.BBOFitnessFunctionRealValued):
        def objective_function(self, _index, variables):
            points.append([bounce(x) for x in variables])
            return function(points[-1])

    fitness, linkage = Fitness(dimension), gomea.linkage.Univariate()
    gomea.RealValuedGOMEA(
        fitness=fitness,
        linkage_model=linkage,
        max_number_of_evaluations=budget,
        random_seed=seed,
        base_population_size=size,
        lower_init_range=lower,
        upper_init_range=upper,
    ).run()
    return np.array(points)


def our_points(function, dimension, budget, seed, size, lower, upper):
    random, points = StandardLibraryRandom(seed), []

    def objective(point):
        points.append(point.copy())
        return function(point)

    class Uncompiled(ours.GOMEA):
        def start(self, *arguments):
            state = super().start(*arguments)
            return ours.State(
                *(a.view(np.recarray) if np.asarray(a).dtype.names else a for a in state)
            )

    def scatter(population, *arguments):
        random.shuffle(population.order)  # the package draws an order that it never uses
        gomea_generation.scatter(population, *arguments)

    draws = {"uniform": random.uniform, "normal": random.normal, "_shuffle": random.shuffle}
    with (
        mock.patch.multiple(gomea_generation, **draws),
        mock.patch.object(ours, "scatter", scatter),
    ):
        problem = Problem(objective, -5, 5, dimension=dimension)
        cube = {"x0": (lower + upper) / 2, "sigma0": (upper - lower) / 2}
        run(problem, Uncompiled(base_population_size=size, **cube), budget, [0])
    return np.array(points)


def largest_difference(number, dimension, budget, size=10, lower=0.0, upper=1.0):
    problem = ioh.get_problem(number or 1, 1, dimension)

    def function(point):
        return 1.0 + (problem(point) - problem.optimum.y if number else 0.0)

    arguments = function, dimension, budget, number + 1, size, lower, upper
    return float(np.abs(our_points(*arguments) - package_points(*arguments)).max())


if __name__ == "__main__":
    print(json.dumps([largest_difference(*json.loads(case)) for case in sys.argv[1:]]))
