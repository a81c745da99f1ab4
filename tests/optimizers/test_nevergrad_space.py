import math

import nevergrad as ng
import numba
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bbselect.optimizers.nevergrad_space import bounce, clip_loss

_bounce = numba.njit(lambda x: bounce(x))
_clip_loss = numba.njit(lambda value: clip_loss(value))


@settings(derandomize=True, deadline=None)
@given(st.floats(-20.0, 20.0) | st.floats(allow_nan=False))
@example(7.0)
@example(-math.inf)
def test_bounce_is_that_of_nevergrad(x):
    space = ng.p.Array(shape=(1,)).set_bounds(-5, 5)
    assert _bounce(x) == space.set_standardized_data([x]).value[0]


@pytest.mark.filterwarnings("ignore:Clipping very high value")
@pytest.mark.parametrize("value", [-1e30, 0.0, 4.9e20, 5.1e20, math.inf, math.nan])
def test_losses_are_clipped_as_in_nevergrad(value):
    library = ng.optimizers.RandomSearch(1)
    candidate = library.ask()
    library.tell(candidate, value)
    assert _clip_loss(value) == candidate.loss
