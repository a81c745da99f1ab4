"""The population and its weights, which all variants of CMA-ES share.

Symbols and equation numbers, here and in those variants, are from Hansen (2016), "The CMA Evolution
Strategy: A Tutorial", arXiv:1604.00772.
"""

import math

import numpy as np

from bbselect.arrays import Floats


def default_population_size(dimension: int) -> int:
    return 4 + int(3 * math.log(dimension))  # (48)


def rank_weights(lam: int, mu: int) -> tuple[Floats, Floats]:
    """Return the weights of the μ best, which sum to 1, and of the others, which sum to -1."""
    raw = np.array([math.log((lam + 1) / 2) - math.log(i) for i in range(1, lam + 1)])  # (49)
    best, others = raw[:mu], raw[mu:]
    return best / best.sum(), others / -others.sum()


def selection_mass(weights: Floats) -> float:
    """Return μ_eff of weights that sum to 1 or -1."""
    return 1.0 / float(np.square(weights).sum())  # (8)
