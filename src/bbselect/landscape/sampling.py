"""Where a landscape is sampled, and how its values are scaled before features are taken."""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import qmc

from bbselect.arrays import Floats
from bbselect.problems.box import LOWER, UPPER


def sobol_points(dimension: int, count: int, seed: int) -> Floats:
    """Return the first points (count, dimension) of a scrambled Sobol sequence in [-5, 5]^d."""
    # `rng=` scrambles differently from `seed=`, which the published data used.
    sequence = qmc.Sobol(dimension, scramble=True, seed=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The balance properties of Sobol")
        return sequence.random(count) * (UPPER - LOWER) + LOWER


def normalise(Y: ArrayLike) -> Floats:
    """Map each sample (n,) or (m, n) onto [0, 1]. A constant sample becomes zeros."""
    halves = np.asarray(Y, dtype=np.float64) / 2  # so that no difference overflows
    heights = halves - halves.min(axis=-1, keepdims=True)
    span = heights.max(axis=-1, keepdims=True)
    return heights / np.where(span == 0, 1.0, span)
