import numba
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from bbselect.optimizers.gomea.selection import select_best


@numba.njit
def _select_best(points, values, count, chosen, scratch):
    return select_best(points, values, count, chosen, scratch)


def obvious_selection(points, values, count):
    """Best first."""
    tied = np.flatnonzero(values == values.min())
    if len(tied) < count:
        return sorted(range(len(values)), key=lambda i: (values[i], -i))[:count]
    chosen = [tied[0]]
    while len(chosen) < count:
        chosen.append(tied[cdist(points[tied], points[chosen]).min(axis=1).argmax()])
    return chosen


@settings(derandomize=True, deadline=None)
@given(st.integers(3, 80), st.sampled_from([1, 2, 5, 1000]), st.integers(0, 2**32))
def test_agrees_with_sorting_and_with_farthest_first(size, levels, seed):
    random = np.random.default_rng(seed)
    points, values = random.normal(size=(size, 3)), random.integers(levels, size=size) - 2.0
    count, chosen = int(0.35 * size), np.empty(size, np.int64)
    best = _select_best(points, values, count, chosen, np.empty(size))
    expected = obvious_selection(points, values, count)
    assert best == expected[0]
    assert sorted(chosen[:count]) == sorted(expected)
