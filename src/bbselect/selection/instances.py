"""The names of instance sets, and how diversity is built up and measured."""

from typing import Literal

import numpy as np
from scipy.spatial.distance import cdist

from bbselect.arrays import Floats, Ints

SET_KEY = ["dimension", "method", "size", "repetition"]
SetLabel = tuple[int, str, int, int]  # the values of SET_KEY
UNSEEN = "unseen"  # in place of a method: the problems whose function a selector has not seen

GreedyRule = Literal["nearest", "sum"]


def greedy(points: Floats, size: int, random: np.random.Generator, rule: GreedyRule) -> Ints:
    """From a random start, add the point that is farthest from those chosen, by Manhattan distance.

    The rule `nearest` takes the distance to the nearest chosen point, and `sum` adds up the
    distances to all of them. The result holds positions among the rows of `points`.
    """
    combine = np.minimum if rule == "nearest" else np.add
    remoteness = np.full(len(points), np.inf if rule == "nearest" else 0.0)
    chosen = [int(random.integers(len(points)))]
    while len(chosen) < size:
        combine(remoteness, cdist(points[chosen[-1:]], points, "cityblock")[0], out=remoteness)
        remoteness[chosen[-1]] = -np.inf
        chosen.append(int(remoteness.argmax()))
    return np.array(chosen)


def mean_pairwise_distance(points: Floats) -> float:
    """Compute the mean Manhattan distance by sorting each coordinate, without forming all pairs."""
    count = len(points)
    if count < 2:
        return np.nan
    pairs_above_less_below = 2 * np.arange(count) - (count - 1)
    return float(
        (pairs_above_less_below @ np.sort(points, axis=0)).sum() / (count * (count - 1) / 2)
    )
