"""How far problems lie from a selector's training problems."""

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.landscape.distances import distances
from bbselect.selection.scaling import Scaling

_ROWS_AT_ONCE = 1000  # bounds the memory of the distance matrix


def remoteness(features: pd.DataFrame, training: pd.DataFrame, groups: np.ndarray) -> Floats:
    """Return each problem's distance to the nearest training problem, in units of the usual one.

    The unit is the median distance from a training problem to the nearest one of another function.
    So a new function of the training suites scores about 1. Distances are Euclidean, between the
    features' standard scores on the training problems.

    Args:
        features: The problems to place, with a column per feature.
        training: The training problems, with the same columns.
        groups: Labels the training problems. The instances of a function share a label.

    Returns:
        A number for each problem. All are NaN if the training problems have no usual distance.
    """
    scaling = Scaling.fit(training)
    known, codes = scaling(training), pd.factorize(groups)[0]
    usual = np.median(_nearest(known, known, codes, codes))
    if not 0 < usual < np.inf:
        return np.full(len(features), np.nan)
    return _nearest(scaling(features), known, np.full(len(features), -1), codes) / usual


def _nearest(points: Floats, known: Floats, own: np.ndarray, codes: np.ndarray) -> Floats:
    """Find the distance from each point to the nearest known one whose code is not its own."""
    nearest = np.empty(len(points))
    for first in range(0, len(points), _ROWS_AT_ONCE):
        rows = slice(first, first + _ROWS_AT_ONCE)
        is_other = own[rows, None] != codes
        nearest[rows] = distances(points[rows], known).min(axis=1, where=is_other, initial=np.inf)
    return nearest
