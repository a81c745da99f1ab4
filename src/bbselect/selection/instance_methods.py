"""The ways to choose training instances by name. To add one, write a function and list it."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from scipy.spatial.distance import cdist

from bbselect.arrays import Floats, Ints
from bbselect.selection.instances import GreedyRule, greedy

_CLUSTERING_STEPS = 10


@dataclass(frozen=True)
class Candidates:
    """The problems to choose from, one per row. A part that a method does not read may be None."""

    features: Floats  # (problems, features), on comparable scales
    aocc: Floats | None = None  # (problems, optimizers), NaN where not run
    weights: Floats | None = None  # (problems, 24)
    wanted: Floats | None = None  # (k, features) of problems like those to select for
    greedy_rule: GreedyRule = "nearest"

    def __len__(self) -> int:
        return len(self.features)

    def take(self, rows: Ints) -> Self:
        aocc, weights = (None if part is None else part[rows] for part in (self.aocc, self.weights))
        return replace(self, features=self.features[rows], aocc=aocc, weights=weights)


@dataclass(frozen=True)
class Method:
    choose: Callable[[Candidates, int, np.random.Generator], Ints]  # returns distinct positions
    measures: Literal["nothing", "features", "runs"]  # what it needs of every candidate


def at_random(candidates: Candidates, size: int, random: np.random.Generator) -> Ints:
    return random.choice(len(candidates), size, replace=False)


def by_feature_diversity(candidates: Candidates, size: int, random: np.random.Generator) -> Ints:
    return greedy(candidates.features, size, random, candidates.greedy_rule)


def by_clustering(candidates: Candidates, size: int, random: np.random.Generator) -> Ints:
    """Choose the problem nearest to each k-means centre, which gives typical but distinct ones."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    seed = int(random.integers(2**31))
    clusters = KMeans(size, init="random", n_init=1, max_iter=_CLUSTERING_STEPS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # of duplicates
        centres = clusters.fit(candidates.features).cluster_centers_
    return _nearest_in_turn(centres, candidates.features, size)


def by_performance(candidates: Candidates, size: int, random: np.random.Generator) -> Ints:
    """Choose problems that differ most in how far each optimizer is above the mean of all."""
    assert candidates.aocc is not None
    aocc = np.ma.masked_invalid(candidates.aocc)
    advantages = (aocc - aocc.mean(axis=1, keepdims=True)).filled(0.0)
    return greedy(advantages, size, random, candidates.greedy_rule)


def by_weights(candidates: Candidates, size: int, random: np.random.Generator) -> Ints:
    """Choose problems that differ most in their MA-BBOB weights, which needs no evaluation."""
    assert candidates.weights is not None
    return greedy(candidates.weights, size, random, candidates.greedy_rule)


def hybrid(candidates: Candidates, size: int, random: np.random.Generator) -> Ints:
    """Choose half of the set to be diverse in features, and half to be typical of the rest."""
    diverse = by_feature_diversity(candidates, (size + 1) // 2, random)
    if size == 1:
        return diverse
    rest = np.setdiff1d(np.arange(len(candidates)), diverse)
    return np.r_[diverse, rest[by_clustering(candidates.take(rest), size // 2, random)]]


def matched(candidates: Candidates, size: int, random: np.random.Generator) -> Ints:
    """Choose the nearest neighbours of the wanted problems, in features."""
    assert candidates.wanted is not None
    return _nearest_in_turn(random.permutation(candidates.wanted), candidates.features, size)


METHODS = {
    "random": Method(at_random, "nothing"),
    "greedy": Method(by_feature_diversity, "features"),
    "clusters": Method(by_clustering, "features"),
    "performance": Method(by_performance, "runs"),
    "weights": Method(by_weights, "nothing"),
    "hybrid": Method(hybrid, "features"),
    "matched": Method(matched, "features"),
}


def _nearest_in_turn(anchors: Floats, points: Floats, size: int) -> Ints:
    """The anchors take turns, and each takes the nearest point that is left."""
    chosen = np.empty(size, np.int64)
    for turn in range(size):
        distances = cdist(anchors[[turn % len(anchors)]], points, "sqeuclidean")[0]
        distances[chosen[:turn]] = np.inf
        chosen[turn] = distances.argmin()
    return chosen
