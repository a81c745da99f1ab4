import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bbselect.selection.instance_methods import METHODS, Candidates


def choose(method, candidates, size, seed=0):
    return METHODS[method].choose(candidates, size, np.random.default_rng(seed)).tolist()


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=12, derandomize=True, deadline=None)
@given(size=st.integers(1, 15), levels=st.sampled_from([1, 2, 100]))
def test_a_method_gives_that_many_distinct_rows_and_repeats_itself(method, size, levels):
    rows = np.random.default_rng(size).integers(levels, size=(4, 15, 2)).astype(float)
    rows[1, 0] = np.nan  # a problem without results
    candidates = Candidates(*rows)
    chosen = choose(method, candidates, size)
    assert len(chosen) == len(set(chosen) & set(range(15))) == size
    assert chosen == choose(method, candidates, size)


def test_clusters_take_the_middle_of_each_group():
    points = np.array([[-1.0], [0], [1], [99], [100], [101]])
    assert sorted(choose("clusters", Candidates(points), 2)) == [1, 4]


def test_performance_looks_at_who_wins_and_not_at_how_hard_a_problem_is():
    aocc = np.array([[level, level] for level in np.linspace(0, 1, 9)] + [[0.4, 0.6]])
    assert 9 in choose("performance", Candidates(np.zeros((10, 1)), aocc=aocc), 2)


def test_weights_cover_the_functions():
    weights = np.repeat(np.eye(4), 5, axis=0)
    chosen = choose("weights", Candidates(np.zeros((20, 1)), weights=weights), 4)
    assert weights[chosen].sum(axis=0).tolist() == [1] * 4


def test_the_hybrid_has_the_outlier_and_the_typical():
    points = np.r_[np.linspace(-1, 1, 101), 3][:, None]
    chosen = points[choose("hybrid", Candidates(points), 3), 0]
    assert 3 in chosen
    assert abs(chosen[-1]) < 0.05


def test_matched_shares_the_set_among_the_wanted_problems():
    candidates = Candidates(np.arange(100.0)[:, None], wanted=np.array([[10.0], [80.0]]))
    assert sorted(choose("matched", candidates, 6)) == [9, 10, 11, 79, 80, 81]
