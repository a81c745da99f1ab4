"""Ways to choose training instances. Each returns positions among the candidates' rows."""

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

    Farthest is by the distance to the nearest chosen point, or by the sum over all of them.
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
    """Manhattan distance, from each coordinate's order rather than from all pairs."""
    count = len(points)
    if count < 2:
        return np.nan
    pairs_above_less_below = 2 * np.arange(count) - (count - 1)
    return float(
        (pairs_above_less_below @ np.sort(points, axis=0)).sum() / (count * (count - 1) / 2)
    )
