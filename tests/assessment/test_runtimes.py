import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import inf
from scipy import stats

from bbselect.assessment.runtimes import Trials, ert_table, order_statistic
from bbselect.assessment.trajectories import hitting_times, staircase
from bbselect.running.targets import TARGETS
from tests.assessment.made_up_runs import runs_that_hit


def simulate(runs, repeats, pool=None):
    return Trials.of(runs, pool).simulate_restarts(0, repeats, np.random.default_rng(0))


def test_ert_charges_failed_runs_to_the_successful_ones():
    runs = runs_that_hit([10, 30, inf, inf], evaluations=[100, 100, 100, 60])
    assert Trials.of(runs).expected_runtimes()[0, 0] == (10 + 30 + 100 + 60) / 2


def test_restarts_follow_the_geometric_law():
    """One run in four succeeds, at 30, and a failure costs 100."""
    failures = (simulate(runs_that_hit([30, inf, inf, inf]), 10_000) - 30) / 100
    assert (failures == failures.round()).all()
    assert (failures == 0).mean() == 0.25
    for count in range(1, 15):
        expected = stats.geom(0.25).cdf(count + 1)
        assert (failures <= count).mean() == pytest.approx(expected, abs=0.01)


def test_the_mean_simulated_runtime_is_the_ert():
    runs = runs_that_hit([5, 70, inf, inf, inf], evaluations=[100, 90, 20, 100, 300])
    assert simulate(runs, 20_000).mean() == pytest.approx((5 + 70 + 420) / 2, rel=0.015)


def test_the_ecdf_is_exact_within_the_budget_and_stops_short_of_unreached_targets():
    trials = Trials.of(runs_that_hit([30, inf], targets=17))
    reached = trials.ecdf(np.array([29, 30, 129, 130, 1e9]))
    assert reached[[0, 1, 2, 4]].tolist() == pytest.approx([0, 1 / 6, 1 / 6, 1 / 3])
    assert reached[3] == pytest.approx(1 / 4, abs=0.01)


def test_a_run_restarts_in_its_own_pool_only():
    runs = runs_that_hit([inf, 7, inf, inf], function=[2, 1, 2, 1])
    solved, unsolved = np.split(simulate(runs, 50, "function").reshape(50, 4), 2, axis=1)
    assert (solved % 100 == 7).all()
    assert np.isinf(unsolved).all()


def test_an_unreached_target_has_an_infinite_ert():
    table = ert_table(Trials.of(runs_that_hit([10, 20], targets=50)))
    measures = table[["ert", "solved", "success_rate"]].tail(2).to_numpy()
    assert measures.tolist() == [[15, 1, 1], [inf, 0, 0]]


def test_of_15_runs_the_quantiles_are_the_2nd_8th_and_14th():
    values = np.append(np.arange(1.0, 14), [inf, inf])
    assert [order_statistic(values, share) for share in (0.1, 0.5, 0.9)] == [2, 8, inf]


@given(st.lists(st.floats(-9, 4) | st.just(np.nan), max_size=30))
def test_a_log_gives_its_hitting_times_and_the_staircase_keeps_them(exponents):
    precisions = 10 ** np.array([4.0, *exponents])
    moments = np.arange(1, len(precisions) + 1)
    times = hitting_times(moments, precisions)
    assert times.tolist() == [min(moments[precisions <= t], default=inf) for t in TARGETS]
    steps, values = staircase(times, moments[-1], np.nanmin(precisions))
    assert (steps[0], steps[-1]) == (1, moments[-1])
    assert (np.diff(values) <= 0).all()
    np.testing.assert_array_equal(hitting_times(steps, values), times)
