import numpy as np
import pytest

pytest.importorskip("modcma")

from bbselect.optimizers.cma.modular import ModularCMA
from tests.optimizers.modcma_replay import SEED, assert_same_points, bbob, library_run
from tests.optimizers.replay import visited


# Once values differ by rounding alone, their ranks are chance, so the runs end before that.
@pytest.mark.parametrize(("d", "budget"), [(2, 400), (3, 700), (5, 1000)])
@pytest.mark.parametrize("function_id", [2, 8, 10, 13, 15, 21, 23])
def test_it_visits_modcmas_points(function_id, d, budget):
    assert_same_points(bbob(function_id, d), d, budget)


@pytest.mark.parametrize("d", [2, 5])
def test_it_restarts_with_modcma_after_settling_in_a_corner(d):
    assert assert_same_points(bbob(5, d), d, 4000).restarts >= 2


@pytest.mark.parametrize("d", [2, 5])
@pytest.mark.parametrize("value", [1.0, np.inf])
def test_it_drifts_with_modcma_on_a_flat_function(value, d):
    assert_same_points(lambda x: value, d, 1000)


def test_it_learns_a_rotated_ellipsoid_where_eigenvalues_are_tied_at_first():
    """For d > μ + 1 the first eigenbasis is not unique, so only the effort can be compared."""
    d, budget, function = 10, 7000, bbob(10, 10)

    def effort(points):
        return np.flatnonzero([function(x) < 1 + 1e-6 for x in points])[0]

    expected = effort(library_run(function, d, budget).points)
    assert effort(visited(ModularCMA(), function, d, budget, SEED)) == pytest.approx(
        expected, rel=0.2
    )


@pytest.mark.parametrize(
    ("d", "options"),
    [
        (3, {"x0": np.array([[4.0], [-5.0], [1.5]]), "sigma0": 0.1}),
        (5, {"lambda_": 41}),
        (3, {"lambda_": 12, "mu": 3}),
        (2, {"lambda_": 2}),
        (2, {"lambda_": 3, "mu": 2}),
        (2, {"lambda_": 10, "mu": 7}),
    ],
)
def test_it_visits_modcmas_points_with_other_options(d, options):
    assert_same_points(bbob(8, d), d, 200, **options)


def test_it_restarts_with_the_given_step_size():
    assert assert_same_points(bbob(5, 2), 2, 4000, x0=np.ones((2, 1)), sigma0=0.7).restarts >= 2
