import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pymoo.indicators.hv import HV

from bbselect.problems.hypervolume import HypervolumeIndicator

# A coarse grid makes ties in either objective common.
VALUES = st.integers(0, 12).map(lambda it: it / 10) | st.floats(0, 2)


@given(st.lists(st.tuples(VALUES, VALUES), min_size=1, max_size=30))
def test_it_is_pymoos_hypervolume_or_else_minus_the_least_distance(points):
    indicator = HypervolumeIndicator()
    for point in points:
        indicator.add(*point)
    distance = np.linalg.norm(np.maximum(np.array(points) - 1, 0), axis=1).min()
    assert indicator.value == pytest.approx(HV(np.ones(2))(np.array(points)) - distance, abs=1e-12)


def test_undefined_values_change_nothing():
    indicator = HypervolumeIndicator()
    for point in (2, 1), (math.nan, 0), (0, math.nan), (math.inf, 0):
        indicator.add(*point)
    assert indicator.value == -1
