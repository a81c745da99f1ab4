import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

from bbselect.selection.instances import greedy, mean_pairwise_distance


@pytest.mark.parametrize(("rule", "combine"), [("nearest", np.min), ("sum", np.sum)])
@given(seed=st.integers(0, 10**6))
def test_greedy_takes_the_farthest_point_at_each_step(rule, combine, seed):
    random = np.random.default_rng(seed)
    points = random.random((25, 3))
    distances = squareform(pdist(points, "cityblock"))
    chosen = greedy(points, 10, random, rule).tolist()
    for step in range(1, 10):
        left = set(range(25)) - set(chosen[:step])
        assert chosen[step] == max(left, key=lambda i: combine(distances[i, chosen[:step]]))


def test_greedy_never_repeats_a_point_even_among_duplicates():
    assert sorted(greedy(np.zeros((6, 2)), 6, np.random.default_rng(0), "nearest")) == list(
        range(6)
    )


@given(st.integers(2, 40))
def test_mean_distance_equals_that_over_all_pairs(count):
    points = np.random.default_rng(count).random((count, 4))
    assert mean_pairwise_distance(points) == pytest.approx(pdist(points, "cityblock").mean())
