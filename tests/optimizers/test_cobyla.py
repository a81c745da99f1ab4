import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bbselect.optimizers.local.cobyla import RestartedCOBYLA
from tests.optimizers.make_cobyla_fixture import FIXTURE, RUNS, SEED
from tests.optimizers.replay import Stream, visited
from tests.optimizers.restarts_replay import assert_survives, awkward_values, replayed


@pytest.mark.parametrize("name", RUNS)
def test_visits_the_points_of_nevergrad_on_scipy_1_15(name):
    with np.load(FIXTURE) as recorded:
        expected, values = recorded[f"{name}_points"], recorded[f"{name}_values"]
    budget, dimension = expected.shape
    points = visited(RestartedCOBYLA(), replayed(values), dimension, budget, SEED)
    np.testing.assert_array_equal(points, expected)


def test_restarts_after_converging_on_the_origin():
    """Rounding never swallows a step there, so the descent goes on until a product underflows."""
    points = visited(RestartedCOBYLA(), lambda x: 1e-7 + 1e20 * np.hypot(*x) ** 0.1, 2, 6000, SEED)
    stream = Stream(SEED)
    _, second_start = np.reshape([stream.normal() for _ in range(4)], (2, 2))
    assert np.abs(points).max(axis=1).min() < 1e-60
    assert (points == second_start).all(axis=1).any()


@given(awkward_values, st.integers(2, 6), st.integers(1, 400))
def test_spends_its_budget_inside_the_box_on_any_values(values, dimension, budget):
    assert_survives(RestartedCOBYLA(), values, dimension, budget)


def test_a_smaller_radius_shrinks_the_recorded_descent_to_scale():
    """Division by a power of two is exact, and so must be the agreement."""
    with np.load(FIXTURE) as recorded:
        expected, values = recorded["valley_points"] / 8, recorded["valley_values"]
    optimizer = RestartedCOBYLA(x0=expected[0], sigma0=1 / 8)
    points = visited(optimizer, replayed(values), 3, len(values), seed=SEED + 1)
    np.testing.assert_array_equal(points, expected)
