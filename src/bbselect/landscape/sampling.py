"""Where a landscape is sampled, and how its values are scaled before features are taken."""

import warnings
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import qmc

from bbselect.arrays import Floats
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.library import as_in_library
from bbselect.problems.protocol import ProblemLike


def sobol_points(dimension: int, count: int, seed: int) -> Floats:
    """Return the first points (count, dimension) of a scrambled Sobol sequence in [-5, 5]^d."""
    # `rng=` scrambles differently from `seed=`, which the published data used.
    sequence = qmc.Sobol(dimension, scramble=True, seed=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The balance properties of Sobol")
        return sequence.random(count) * (UPPER - LOWER) + LOWER


def sampled_values(problems: Iterable[ProblemLike], points: Floats, engine: str) -> Floats:
    """Return the values (problems, n) at points (n, d) of the standard box.

    The points are stretched onto each problem's own box. A point that fails takes the worst value
    of its sample, because the features need finite values.
    """
    rows = []
    for problem in problems if engine == "compiled" else map(as_in_library, problems):
        values = problem(points if problem.box.is_standard else problem.box.from_standard(points))
        if not (is_finite := np.isfinite(values)).all():
            values = np.where(is_finite, values, values[is_finite].max() if is_finite.any() else 0)
        rows.append(values)
    return np.array(rows)


def normalise(Y: ArrayLike) -> Floats:
    """Map each sample (n,) or (m, n) onto [0, 1]. A constant sample becomes zeros."""
    halves = np.asarray(Y, dtype=np.float64) / 2  # so that no difference overflows
    heights = halves - halves.min(axis=-1, keepdims=True)
    span = heights.max(axis=-1, keepdims=True)
    return heights / np.where(span == 0, 1.0, span)


def scaled(values: Floats, scaling: str) -> Floats:
    """Scale each sample as the parameter `features.y_scaling` says."""
    if scaling == "none":
        return values
    return normalise(-values if scaling == "flipped" else values)
