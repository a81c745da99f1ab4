import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bbselect.optimizers.de.lshade import LSHADE
from tests.optimizers.modde_replay import OTHER_OPTIONS, ReplayedState, bbob, library_points
from tests.optimizers.replay import visited

MODULES = {
    "mutation_base": "target",
    "mutation_reference": "pbest",
    "lpsr": True,
    "use_archive": True,
    "adaptation_method_F": "shade",
    "adaptation_method_CR": "shade",
}


class ReplayedLshadeState(ReplayedState):
    def donor_offsets(self, size):
        partner, share, leader, archived = self.table(self.stream.uniform, size, 4).T
        self.kept += [
            lambda low, high: low + (high - low) * share,
            lambda counts: (leader * counts.astype(int)).astype(int),
            lambda count: (archived * count).astype(int),
        ]
        return np.tile(1 + (partner * (size - 1)).astype(int), (3, 1)).T

    def uniform(self, low=None, high=None, size=None):
        return self.kept.pop(0)(low, high) if size else super().uniform()

    def choice(self, count, size, replace):
        if replace:
            return self.table(lambda: self.stream.integer(count), size)
        survivors = list(range(count))
        while len(survivors) > size:
            survivors[self.stream.integer(len(survivors))] = survivors[-1]
            survivors.pop()
        return np.array(survivors)

    def normal(self, mean, deviation, size):
        return mean + deviation * self.table(self.stream.normal, size)

    def standard_cauchy(self, size):
        return self.table(lambda: self.stream.normal() / self.stream.normal(), size)


def assert_same_points(function, dimension, budget, seed):
    objective = bbob(function, dimension)
    state = ReplayedLshadeState(seed)
    expected = library_points(
        state, objective, dimension, budget, lambda_=18 * dimension, **MODULES
    )
    np.testing.assert_array_equal(visited(LSHADE(), objective, dimension, budget, seed), expected)


@pytest.mark.parametrize(
    ("function", "dimension", "budget"),
    [(1, 2, 4000), (5, 3, 2000), (7, 5, 3000), (15, 5, 10_000), (21, 2, 4000)],
    ids=["converged", "on the bounds", "plateaus", "rugged", "peaks"],
)
def test_visits_the_very_points_of_modde(function, dimension, budget):
    assert_same_points(function, dimension, budget, seed=function)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(2, 4), st.integers(80, 400), st.integers(0, 2**32))
def test_shrinks_like_modde_on_small_budgets(dimension, budget, seed):
    assert_same_points(8, dimension, budget, seed)


def test_stays_in_the_box_after_an_infinite_gain():
    points = visited(LSHADE(), lambda x: math.inf if x[0] > 0 else 1 + x @ x, 3, 3000, seed=0)
    assert points.shape == (3000, 3)
    assert np.all(np.abs(points) <= 5)


@pytest.mark.parametrize("memory_size", [1, 6])
@pytest.mark.parametrize(("options", "start", "given"), OTHER_OPTIONS)
def test_visits_the_very_points_of_modde_with_other_options(options, start, given, memory_size):
    run, options = (bbob(15, 3), 3, 600), options | {"memory_size": memory_size}
    expected = library_points(ReplayedLshadeState(1), *run, given, **options, **MODULES)
    np.testing.assert_array_equal(visited(LSHADE(**options, **start), *run, seed=1), expected)
