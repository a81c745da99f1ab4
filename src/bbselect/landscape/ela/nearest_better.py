"""nbc: distances to nearest and to nearest better neighbours (Kerschke et al. 2015)."""

import math

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import lean_kernel
from bbselect.landscape.ela.design import Design, Samples
from bbselect.landscape.ela.feature_values import CONSTANT_Y, FeatureValues
from bbselect.landscape.ela.moments import correlation, denoised, standardise
from bbselect.landscape.neighbours import nearest_neighbours, squared_distances

NAMES = (
    "nbc.nn_nb.sd_ratio",
    "nbc.nn_nb.mean_ratio",
    "nbc.nn_nb.cor",
    "nbc.dist_ratio.coeff_var",
    "nbc.nb_fitness.cor",
)

NO_POINT = -1
_NEIGHBOURHOOD_SHARE = 0.05  # pflacco's fast_k


def compute(design: Design, samples: Samples, table: FeatureValues) -> None:
    table.rule_out(NAMES, CONSTANT_Y, where=samples.standard.sd == 0)
    to_nearest = design.once(nearest_neighbours).distances[:, 0].copy()
    to_better = np.tile(to_nearest, (len(samples.values), 1))
    followers = np.zeros(samples.values.shape)
    for row in np.flatnonzero(samples.standard.sd):
        better, to_better[row] = nearest_better(design, samples.values[row])
        followers[row] = np.bincount(better[better != NO_POINT], minlength=design.size)

    near, far = denoised(to_nearest), denoised(to_better)
    all_equal, all_repeated = "the distances are all equal", "every point is repeated"
    table.put("nbc.nn_nb.sd_ratio", near.sd / far.sd, all_equal)
    table.put("nbc.nn_nb.mean_ratio", near.mean / far.mean, all_repeated)
    table.put("nbc.nn_nb.cor", correlation(near, far), all_equal)
    table.put("nbc.dist_ratio.coeff_var", _variation(to_nearest, to_better), all_repeated)
    table.put(
        "nbc.nb_fitness.cor",
        correlation(standardise(followers), samples.standard),
        "every point is the nearest better one of equally many",
    )


def nearest_better(design: Design, y: Floats) -> tuple[Ints, Floats]:
    """Find each point's nearest better point, and the distance to it.

    A point that has none gets NO_POINT, and the distance to its nearest neighbour.
    """
    neighbours = design.once(nearest_neighbours)
    better = np.full(design.size, NO_POINT)
    distances = neighbours.distances[:, 0].copy()
    work = np.empty(design.size)
    _link_to_better(design.coordinates, *neighbours, y, better, distances, work)

    # pflacco links tied best points to the nearest of them outside their own neighbourhood.
    best = np.flatnonzero(better == NO_POINT)
    if len(best) > 1:
        neighbourhood = math.ceil(_NEIGHBOURHOOD_SHARE * design.size)
        for point in best.tolist():
            squared_distances(design.coordinates, point, work)
            work[point] = -1.0  # itself first, even among its duplicates
            radius = np.partition(work, neighbourhood - 1)[neighbourhood - 1]
            outside = work > radius
            outside[np.flatnonzero(work == radius)[neighbourhood - (work < radius).sum() :]] = True
            candidates = best[outside[best]]
            if len(candidates):
                better[point] = candidates[work[candidates].argmin()]
                distances[point] = math.sqrt(work[better[point]])
    return better, distances


def _variation(to_nearest: Floats, to_better: Floats) -> Floats:
    """Compute the ratios' coefficient of variation, without the 0/0 of repeated points."""
    defined = to_better > 0
    count = defined.sum(axis=1)
    ratios = np.where(defined, to_nearest / to_better, 0.0)
    mean = ratios.sum(axis=1) / count
    deviations = (ratios - mean[:, None]) * defined
    return np.sqrt(np.vecdot(deviations, deviations) / (count - 1)) / mean


@lean_kernel
def _link_to_better(
    coordinates: Floats,
    listed: Ints,
    listed_distances: Floats,
    y: Floats,
    better: Ints,
    distances: Floats,
    work: Floats,
) -> None:
    n = len(y)
    for i in range(n):
        own = y[i]
        for k in range(listed.shape[1]):
            if y[listed[i, k]] < own:
                better[i] = listed[i, k]
                distances[i] = listed_distances[i, k]
                break
        else:
            squared_distances(coordinates, i, work)
            for j in range(n):
                work[j] = work[j] if y[j] < own else np.inf
            least = np.inf
            for j in range(n):
                if work[j] < least:
                    least = work[j]
                    better[i] = j
                    distances[i] = math.sqrt(least)
