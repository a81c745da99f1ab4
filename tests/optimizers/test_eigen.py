import numba
import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bbselect.optimizers.cma import eigen

TOLERANCE = 1e-13  # relative to the largest entry

_decompose = numba.njit(lambda a, values, vectors, work: eigen.decompose(a, values, vectors, work))


def decompose(matrix):
    d = len(matrix)
    values, vectors = np.empty(d), np.empty((d, d))
    _decompose(np.tril(matrix), values, vectors, eigen.workspace(d))
    return values, vectors


def assert_decomposes(matrix):
    values, vectors = decompose(matrix)
    error = TOLERANCE * np.abs(matrix).max()
    np.testing.assert_allclose(values, np.linalg.eigvalsh(matrix), rtol=TOLERANCE, atol=error)
    np.testing.assert_allclose(vectors @ vectors.T, np.eye(len(matrix)), rtol=0, atol=TOLERANCE)
    np.testing.assert_allclose(vectors.T * values @ vectors, matrix, rtol=0, atol=error)


entries = st.floats(-1e250, 1e250, allow_subnormal=False) | st.sampled_from([0.0, 1.0, -1.0])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(1, 7).flatmap(lambda d: arrays(float, (d, d), elements=entries)))
def test_any_symmetric_matrix_is_decomposed(matrix):
    assert_decomposes(matrix + matrix.T)


@pytest.mark.parametrize("d", [2, 3, 5, 40])
@pytest.mark.parametrize("condition", [1.0, 1 + 1e-12, 1e3, 1e20])
@pytest.mark.parametrize("scale", [1e-200, 1.0, 1e200])
def test_covariance_matrices_of_any_condition_and_scale_are_decomposed(d, condition, scale):
    rotation, _ = np.linalg.qr(np.random.default_rng(d).normal(size=(d, d)))
    assert_decomposes(rotation * (scale * np.geomspace(1, condition, d)) @ rotation.T)


def test_in_two_dimensions_the_vectors_are_lapacks():
    for root in np.random.default_rng(0).normal(size=(50, 2, 2)):
        matrix = root @ root.T
        np.testing.assert_allclose(decompose(matrix)[1], scipy.linalg.eigh(matrix)[1].T, atol=1e-12)
