from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import bbselect as bb


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize("result", [2, np.float32(2), [2.0], Fraction(2), Decimal(2)])
def test_any_real_number_is_a_value(result, vectorized):
    assert bb.Problem(lambda _: result, [0], [1], vectorized=vectorized)([0.5]) == 2


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize(
    "result", [None, "2", 2j, [1, 2], 10**400], ids=lambda result: type(result).__name__
)
def test_anything_else_is_refused(result, vectorized):
    with pytest.raises(ValueError, match="f must return one number"):
        bb.Problem(lambda _: result, [0], [1], vectorized=vectorized)([0.5])


@pytest.mark.parametrize(("dimension", "shown"), [("two", "'two'"), (np.int64(99), "99")])
def test_a_refused_dimension_is_shown_as_it_was_typed(dimension, shown):
    with pytest.raises(ValueError, match=f"no dimension {shown}"):
        bb.suite("bbob", dimension)
