"""Landscape features that do not change when a function's values are shifted or scaled.

They describe what makes one optimizer faster than another: how quickly the values fall towards the
best point, how rugged and how ill-conditioned its basin is, and whether a search finds that basin.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.landscape.invariant.basin import basin, slopes, texture
from bbselect.landscape.invariant.design import BlackBoxDesign
from bbselect.landscape.invariant.samples import Features, Samples
from bbselect.landscape.invariant.walks import walks
from bbselect.landscape.invariant.whole_box import fits, location, profile
from bbselect.problems.box import LOWER, UPPER

FEWEST_POINTS_PER_DIMENSION = 10
MOST_POINTS = 25_000  # the search for neighbours grows with the square

_VALUES_PER_BLOCK = 200_000  # keeps the working arrays in the cache
_SAMPLES_PER_BLOCK = 64
_NEAR_EXPONENT, _WIDE_EXPONENT = 0.5, 0.72  # of n points, the best n**exponent are examined
_SPREAD_POINTS = 400  # about this many points of all ranks are examined too


def black_box_features(X: ArrayLike, Y: ArrayLike) -> pd.DataFrame:
    """Compute the black-box features of one or several functions from their sampled values.

    Features are comparable only between samples of about the same size.

    Args:
        X: The points (n, d), in [-5, 5]^d. At least 10 d are needed, and the first 25,000 are used.
        Y: The values (n,) of one function at those points, or the values (m, n) of m functions.

    Returns:
        A row for each function and a column for each feature.

    Raises:
        ValueError: If the shapes do not match, a number is not finite, or there are too few points.

    Examples:
        Shifting and scaling the values leaves the features as they are.

        >>> X = np.random.default_rng(0).uniform(-5, 5, (200, 2))
        >>> y = np.square(X - 1).sum(axis=1)
        >>> features = black_box_features(X, [y, 1000 * y + 7])
        >>> len(features), np.allclose(features.iloc[0], features.iloc[1], atol=1e-4)
        (2, True)
    """
    points, values = np.asarray(X, np.float64), np.atleast_2d(np.asarray(Y, np.float64))
    if points.ndim != 2 or values.ndim != 2 or values.shape[1] != len(points) or not values.size:
        raise InputError(
            f"X must have shape (n, d) and Y (m, n), not {points.shape} and {values.shape}."
        )
    if len(points) < (fewest := FEWEST_POINTS_PER_DIMENSION * points.shape[1]):
        raise InputError(f"The features need at least {fewest} points, not {len(points)}.")
    if not (np.isfinite(points).all() and np.isfinite(values).all()):
        raise InputError("The points and their values must all be finite.")
    return features_on(black_box_design(points[:MOST_POINTS]), values[:, :MOST_POINTS])


def black_box_design(points: Floats) -> BlackBoxDesign:
    return BlackBoxDesign((2 * points - (LOWER + UPPER)) / (UPPER - LOWER))


def features_on(design: BlackBoxDesign, values: Floats) -> pd.DataFrame:
    """Compute `black_box_features` without checks, on a design that the caller reuses."""
    rows = min(_VALUES_PER_BLOCK // values.shape[1], _SAMPLES_PER_BLOCK)
    blocks = [
        dict(_features(Samples(design, values[at : at + rows])))
        for at in range(0, len(values), rows)
    ]
    return pd.DataFrame({name: np.concatenate([b[name] for b in blocks]) for name in blocks[0]})


def _features(samples: Samples) -> Features:
    count = len(samples.design.points)
    terms = samples.design.bases["quadratic"].columns.shape[1] + 1
    top = samples.order[:, : 2 * terms + 4]
    near = samples.order[:, : min(count // 2, max(2 * terms, round(count**_NEAR_EXPONENT)))]
    wide = samples.order[:, : max(4 * terms, round(count**_WIDE_EXPONENT))]
    spread = samples.order[:, :: max(1, count // _SPREAD_POINTS)]
    groups = {
        "profile": [profile(samples)],
        "fit": [fits(samples)],
        "best": [location(samples)],
        "top": [basin(samples, top), texture(samples, top), slopes(samples, top)],
        "near": [basin(samples, near), texture(samples, near), slopes(samples, near)],
        "wide": [basin(samples, wide), texture(samples, wide)],
        "all": [texture(samples, spread), slopes(samples, spread)],
        "walk": [walks(samples)],
    }
    for group, parts in groups.items():
        yield from ((f"{group}.{name}", values) for part in parts for name, values in part)
