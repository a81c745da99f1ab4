"""The compiled linear algebra of `auto` against NumPy, at sizes around the width of a vector."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bbselect.jit.lanes import WIDTH
from bbselect.jit.memory import as_table
from bbselect.jit.rows import add_rows, padded
from bbselect.optimizers.auto import linear_algebra

SIZES = [1, 2, 7, WIDTH - 1, WIDTH, WIDTH + 1, 2 * WIDTH + 8]


@numba.njit
def add_weighted_rows(sign, factors, stride, rows, start, end, target):
    add_rows(sign, as_table(factors), stride, rows, start, end, target)


@numba.njit
def factorise(U, n, end):
    return linear_algebra.factorise(U, n, end)


@numba.njit
def solutions_and_product(U, b):
    x, x_transposed, product = b.copy(), b.copy(), np.full(U.shape[1], np.nan)
    linear_algebra.solve(U, x)
    linear_algebra.solve_transposed(U, x_transposed)
    linear_algebra.multiply_transposed(U, b, product)
    return x, x_transposed, product[: len(b)]


def with_padding(matrix):
    result = padded(*matrix.shape)
    result[:, : matrix.shape[1]] = matrix
    return result


def positive_definite(n, random):
    factor = random.normal(size=(2 * n, n))
    return factor.T @ factor + np.eye(n)


@given(
    sign=st.sampled_from([1.0, -1.0]),
    count=st.integers(0, 7),
    stride=st.integers(1, 3),
    start=st.integers(0, WIDTH + 1),
    length=st.sampled_from([0, *SIZES]),
)
def test_rows_are_added_from_the_start_on_and_within_the_padding(
    sign, count, stride, start, length
):
    random, end = np.random.default_rng(0), start + length
    rows = random.normal(size=padded(count, end).shape)
    factors, before = random.normal(size=count * stride), random.normal(size=rows.shape[1] + WIDTH)
    target = before.copy()
    add_weighted_rows(sign, factors, stride, rows, start, end, target)
    wanted = before[start:end] + sign * factors[::stride] @ rows[:, start:end]
    assert target[start:end] == pytest.approx(wanted)
    untouched = np.r_[:start, rows.shape[1] : len(target)]
    assert (target[untouched] == before[untouched]).all()


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("right_hand_sides", [0, 3])
def test_factorising_gives_the_cholesky_factor_and_solves_for_the_extra_columns(
    n, right_hand_sides
):
    random, end = np.random.default_rng(n), n + right_hand_sides
    A, B = positive_definite(n, random), random.normal(size=(n, right_hand_sides))
    U, lower = with_padding(np.hstack([np.triu(A), B])), np.linalg.cholesky(A)
    assert factorise(U, n, end)
    wanted = with_padding(np.hstack([lower.T, np.linalg.solve(lower, B)]))
    np.testing.assert_allclose(U, wanted, atol=1e-12)


@pytest.mark.parametrize("corner", [0.5, 1.0, np.nan, np.inf])
def test_factorising_refuses_a_matrix_that_is_not_positive_definite(corner):
    assert not factorise(with_padding(np.array([[1.0, 1.0], [0.0, corner]])), 2, 2)


@pytest.mark.parametrize("n", SIZES)
def test_triangular_systems_and_products(n):
    random = np.random.default_rng(n)
    U, b = np.linalg.cholesky(positive_definite(n, random)).T, random.normal(size=n)
    x, x_transposed, product = solutions_and_product(with_padding(U), b)
    assert x == pytest.approx(np.linalg.solve(U, b))
    assert x_transposed == pytest.approx(np.linalg.solve(U.T, b))
    assert product == pytest.approx(U.T @ b)
