import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bbselect.optimizers.local.bfgs import RestartedBFGS
from tests.optimizers import nevergrad_replay as library
from tests.optimizers.replay import visited
from tests.optimizers.restarts_replay import (
    assert_survives,
    awkward_values,
    kinked,
    replayed,
    rosenbrock,
    visited_with_restarts,
)

SEED = 1
ROUNDING = 1e-10  # far below the finite-difference step of 1.5e-8


@pytest.mark.parametrize(
    ("function", "dimension", "budget", "least_descents"),
    [
        (rosenbrock, 2, 500, 2),
        (rosenbrock, 5, 500, 1),
        (rosenbrock, 40, 500, 1),
        (kinked, 2, 500, 2),
        (library.rastrigin, 2, 500, 4),
        (library.rastrigin, 5, 500, 2),
        (library.slope, 2, 500, 2),
        (library.terraces, 3, 40, 10),
        (library.mostly_undefined, 2, 500, 10),
    ],
)
def test_visits_the_points_of_nevergrad(function, dimension, budget, least_descents):
    """Both get the same values, since finite differences would magnify BLAS's rounding 1e8-fold."""
    expected, starts = visited_with_restarts("RBFGS", function, dimension, budget, SEED)
    points = visited(RestartedBFGS(), replayed(map(function, expected)), dimension, budget, SEED)
    assert len(starts) >= least_descents
    np.testing.assert_allclose(points, expected, rtol=0, atol=ROUNDING)


def test_reaches_the_last_target_on_an_ellipsoid():
    def ellipsoid(x):
        return np.logspace(0, 3, 5) @ (x - 1.3) ** 2

    points = visited(RestartedBFGS(), ellipsoid, 5, 300, SEED)
    assert min(map(ellipsoid, points)) <= 1e-8


@given(awkward_values, st.integers(2, 6), st.integers(1, 400))
def test_spends_its_budget_inside_the_box_on_any_values(values, dimension, budget):
    assert_survives(RestartedBFGS(), values, dimension, budget)


def test_only_the_first_descent_starts_at_x0():
    x0, function = [4.0, -3.0], library.rastrigin
    expected, starts = visited_with_restarts("RBFGS", function, 2, 500, SEED, x0)
    points = visited(RestartedBFGS(x0=x0), replayed(map(function, expected)), 2, 500, SEED)
    assert len(starts) >= 2
    np.testing.assert_allclose(points, expected, rtol=0, atol=ROUNDING)
