import numba
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from bbselect.optimizers.ranking import argsort_into

argsort = numba.njit(lambda values, count, order: argsort_into(values, count, order))
often_tied = st.floats(allow_nan=False) | st.sampled_from([0.0, 1.0, np.inf])


@settings(derandomize=True, deadline=None)
@given(st.lists(often_tied, max_size=70))
def test_the_leading_values_are_ranked_as_by_numpys_stable_sort(values):
    order = np.full(len(values) + 1, -1)
    argsort(np.array([*values, -np.inf]), len(values), order)
    assert order.tolist() == [*np.argsort(values, kind="stable"), -1]
