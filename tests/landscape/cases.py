"""The samples on which pflacco's values are kept. They must come out alike on old and new NumPy."""

from typing import NamedTuple

import numpy as np
from scipy.stats import qmc


class Case(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    bounds: tuple = (-5, 5)
    ic_start: int = 0


def rugged(X):
    shifted = X - np.linspace(-1, 2, X.shape[1])
    return (shifted**2 - 10 * np.cos(3 * shifted)).sum(axis=1) + X[:, 0] * X[:, -1]


def sobol(d, n):
    return qmc.Sobol(d, seed=1).random_base2(int(n).bit_length())[:n] * 10 - 5


def uniform(d, n, seed=0):
    return np.random.default_rng(seed).random((n, d)) * 10 - 5


def grid(d, side):
    return np.stack(np.meshgrid(*[np.linspace(-5, 5, side)] * d), axis=-1).reshape(-1, d)


def clustered(d, n):
    """Five tight groups of points."""
    return 0.9 * uniform(d, 5, seed=1)[np.arange(n) % 5] + uniform(d, n) / 15


def _on(X, function, **settings):
    return Case(X, function(X), **settings)


def _other_box():
    lower, upper = np.array([10, -0.5]), np.array([14, 0.25])
    X = uniform(2, 700)
    return Case(lower + (X + 5) / 10 * (upper - lower), rugged(X), (lower, upper), ic_start=33)


def _points_on_the_bounds():
    X = uniform(2, 600)
    X[:20, 0], X[20:40, 1] = 5, -5
    return _on(X, rugged)


CASES = {
    "sobol_2d": _on(sobol(2, 1000), rugged),
    "sobol_3d": _on(sobol(3, 1500), rugged, ic_start=1499),
    "sobol_5d": _on(sobol(5, 2500), rugged),
    "sobol_10d": _on(sobol(10, 1200), rugged),
    "heavy_tail_2d": _on(sobol(2, 1000), lambda X: np.exp(rugged(X) / 3 - 20)),
    "two_valleys_2d": _on(uniform(2, 777), lambda X: rugged(X) / 200 + (X[:, 0] > 1)),
    "plateaus_2d": _on(uniform(2, 800), lambda X: np.floor(rugged(X) / 4)),
    "flat_bottom_3d": _on(uniform(3, 400), lambda X: np.maximum(rugged(X), 10)),
    "noise_4d": Case(uniform(4, 333), uniform(1, 333, seed=2)[:, 0], ic_start=7),
    "few_points_2d": _on(uniform(2, 130), rugged),
    "uniform_1d": _on(uniform(1, 200), rugged),
    "uniform_20d": _on(uniform(20, 1000), rugged),
    "clustered_2d": _on(clustered(2, 500), rugged),
    "clustered_5d": _on(clustered(5, 600), rugged),
    "other_box_2d": _other_box(),
    "on_the_bounds_2d": _points_on_the_bounds(),
    "large_values_2d": _on(uniform(2, 500), lambda X: 1e9 * rugged(X) + 1e12),
}
