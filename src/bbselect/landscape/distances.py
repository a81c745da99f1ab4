"""Euclidean distances by one matrix product, for code that cannot wait for SciPy's import."""

import numpy as np

from bbselect.arrays import Floats


def distances(first: Floats, second: Floats) -> Floats:
    """(m, n) from each of the points (m, d) to each of the points (n, d)."""
    squares = np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1)
    return np.sqrt(np.maximum(squares - 2 * first @ second.T, 0))
