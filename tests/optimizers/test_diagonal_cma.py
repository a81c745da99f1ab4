import functools
import itertools
import sys
from unittest import mock

import cma
import nevergrad as ng
import numpy as np
import pytest

from bbselect.optimizers.cma.diagonal import DiagonalCMA
from tests.optimizers.replay import Stream, visited

pytestmark = pytest.mark.filterwarnings("ignore")

SEED = 1
TOLERANCE = 1e-10  # on a coordinate


class ReplayedState(np.random.RandomState):
    def __init__(self):
        super().__init__(0)
        self.stream = Stream(SEED)
        self.for_length = None

    def randn(self, count, d):
        if "rescaling" in sys._getframe(1).f_code.co_name:
            # pycma rescales the two-point step up to three times, and only the last time counts.
            if self.for_length is None:
                self.for_length = self.draw(1, d)
            return self.for_length
        if count == 1:  # pycma draws, and drops, one point whenever it measures a step
            return np.zeros((1, d))
        self.for_length = None
        return self.draw(count, d)

    def draw(self, count, d):
        return np.array([[self.stream.normal() for _ in range(d)] for _ in range(count)])


def library_run(function, d, budget, **options):
    """The points that nevergrad visits, and the names of the rules that made it restart."""
    space = ng.p.Array(shape=(d,)).set_bounds(-5, 5)
    space.random_state = ReplayedState()
    optimizer = ng.families.ParametrizedCMA(diagonal=True, **options)(space, budget=budget)
    points, rules = [], set()
    # NumPy's default sort breaks ties differently from one processor to the next.
    with mock.patch("numpy.argsort", functools.partial(np.argsort, kind="stable")):
        for _ in range(budget):
            candidate = optimizer.ask()
            points.append(candidate.value)
            optimizer.tell(candidate, function(candidate.value))
            rules.update(optimizer._es.stop())
    return np.array(points), rules


# Each takes a point and the number of its evaluation.
def sphere(x, _):
    return 1 + np.sum((x - 1) ** 2)


def beyond_the_box(x, _):
    return 1e3 - np.sum(x)


def terraces(x, _):
    return 1 + np.sum(np.floor(np.abs(x - 2)))


def undefined_in_part(x, n):
    return np.nan if x[0] > 0.1 else np.inf if x[1] > 0.5 else sphere(x, n)


def first_is_always_best(_, n):
    return 1.0 + n % 6


def noise(_, n):
    return 1 + np.random.default_rng(n).random()


def faintly_noisy_cone(x, n):
    return np.sum(np.abs(x - 1)) * 1e3 + 3e-7 * noise(x, n) + 1


def flat_for_a_while(x, n):
    return 1.0 if 100 < n < 200 else sphere(x, n)


def rotated_valley(x, _):
    return 1 + 1e10 * (x[0] - x[1]) ** 2 + (x[0] + x[1] - 3) ** 2


def counted(function):
    numbers = itertools.count()
    return lambda x: function(x, next(numbers))


@pytest.mark.parametrize(
    ("function", "d", "budget", "rule"),
    [
        (sphere, 2, 1000, "tolfun"),
        (sphere, 5, 1200, "tolfun"),
        (beyond_the_box, 2, 1000, "tolx"),
        (terraces, 3, 500, "tolflatfitness"),
        (undefined_in_part, 2, 400, None),
        (first_is_always_best, 2, 200, "tolfunhist"),
        (noise, 2, 4500, "tolstagnation"),
        (faintly_noisy_cone, 2, 1500, "tolxstagnation"),
        (rotated_valley, 2, 3000, None),  # σ grows until a factor is split off
        (beyond_the_box, 18, 1000, None),  # the smaller first σ
        (sphere, 40, 300, None),
        (sphere, 299, 200, None),
        (sphere, 300, 1000, None),  # two-point adaptation from here on
        (beyond_the_box, 320, 2000, None),
        (terraces, 320, 500, None),
        (flat_for_a_while, 320, 400, "tolflatfitness"),
        (sphere, 640, 300, None),
    ],
)
def test_it_visits_nevergrads_points(function, d, budget, rule):
    expected, rules = library_run(counted(function), d, budget)
    points = visited(DiagonalCMA(), counted(function), d, budget, SEED)
    np.testing.assert_allclose(points, expected, rtol=0, atol=TOLERANCE)
    assert rule is None or rule in rules


@pytest.mark.parametrize(
    ("d", "popsize", "budget"),
    [
        (2, 6, 1500),  # it restarts at x0
        (2, 7, 1500),
        (2, 64, 400),  # around here, pycma drops the negative weights
        (2, 68, 400),
        (2, 72, 400),
        (2, 100, 3000),
        (5, 31, 1000),
        (5, 300, 1200),
        (20, 6, 400),
        (10, 300, 1200),
        (300, 50, 300),
    ],
)
def test_it_visits_nevergrads_points_with_other_options(d, popsize, budget):
    start, strategy = {"x0": np.linspace(-5, 3, d), "sigma0": 1.2}, cma.CMAEvolutionStrategy
    with mock.patch("cma.CMAEvolutionStrategy", lambda **usual: strategy(**usual | start)):
        expected, _ = library_run(counted(sphere), d, budget, popsize=popsize)
    points = visited(DiagonalCMA(popsize=popsize, **start), counted(sphere), d, budget, SEED)
    np.testing.assert_allclose(points, expected, rtol=0, atol=TOLERANCE)
