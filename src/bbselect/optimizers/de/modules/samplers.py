"""The first samples that are not uniform. SciPy draws them, as it does for modDE."""

import warnings

import numpy as np

from bbselect.arrays import Floats
from bbselect.problems.box import LOWER, UPPER


def draw_sample(sampler: str, count: int, dimension: int, seed: int) -> Floats:
    """Draw points (count, d) for the standard box. A few of the Gaussian ones lie outside it."""
    if sampler == "gaussian":
        fractions = np.random.default_rng(seed).normal(0.5, 0.5 / 3, (count, dimension))
    else:
        from scipy.stats import qmc  # slow to import, and seldom needed

        engine = {"sobol": qmc.Sobol, "halton": qmc.Halton, "LHC": qmc.LatinHypercube}[sampler]
        with warnings.catch_warnings(action="ignore"):  # Sobol' asks for a power of two
            fractions = engine(dimension, seed=seed).random(count)
    return LOWER + fractions * (UPPER - LOWER)
