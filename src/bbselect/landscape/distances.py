"""Euclidean distances by one matrix product, which avoids the slow import of SciPy."""

import numpy as np

from bbselect.arrays import Floats


def distances(first: Floats, second: Floats) -> Floats:
    """Return the distances (m, n) between the points (m, d) and the points (n, d)."""
    squares = np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1)
    return np.sqrt(np.maximum(squares - 2 * first @ second.T, 0))
