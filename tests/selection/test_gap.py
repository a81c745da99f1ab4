import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bbselect.selection.gap import charged, cross_picked, resampled_gap_closed


def test_the_interval_agrees_with_scipys_bootstrap():
    random = np.random.default_rng(0)
    gaps = random.exponential(size=300)
    gains = gaps * (random.random(300) < 0.6)
    oracle = stats.bootstrap(
        (gains, gaps),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        rng=random,
    )
    share, *ends = resampled_gap_closed(gains[None], gaps)
    assert share == pytest.approx(gains.sum() / gaps.sum())
    assert ends == pytest.approx(oracle.confidence_interval, abs=0.01)


def test_training_sets_that_disagree_widen_the_interval():
    gains = np.array([[0.2] * 50, [0.6] * 50])
    assert resampled_gap_closed(gains, np.ones(50)) == pytest.approx((0.4, 0.2, 0.6))


def test_copies_of_a_problem_do_not_narrow_the_interval():
    gains, gaps = np.random.default_rng(0).random((2, 12))
    copies = np.tile(gains, (1, 5)), np.tile(gaps, 5)
    grouped = resampled_gap_closed(*copies, groups=np.tile(np.arange(12), 5))
    assert grouped == pytest.approx(resampled_gap_closed(gains[None], gaps))


def test_without_a_gap_there_is_no_interval():
    assert np.isnan(resampled_gap_closed(np.zeros((1, 5)), np.zeros(5))).all()


def test_equal_solvers_leave_nothing_but_luck():
    first, second = np.random.default_rng(0).normal(size=(2, 5000, 4))
    assert (first + second).max(axis=1).mean() / 2 > 0.7
    assert cross_picked(first, second).mean() == pytest.approx(0, abs=0.03)
    assert (cross_picked(first, first) == first.max(axis=1)).all()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30), st.integers(0, 40))
def test_the_charge_bounds_a_run_that_starts_late(values, sample):
    scores = np.sort(values)
    late = np.r_[np.zeros(sample), scores][: len(scores)]
    bound = charged(scores.mean(), scores[-1], sample / len(scores))
    assert bound <= late.mean() + 1e-12
    if scores[0] == scores[-1]:
        assert bound == pytest.approx(late.mean())
