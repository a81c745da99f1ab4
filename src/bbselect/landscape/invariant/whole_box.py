"""Black-box features of a whole sample: its values' growth, model fits and best points."""

from itertools import pairwise

import numpy as np

from bbselect.landscape.distances import distances
from bbselect.landscape.invariant.samples import (
    Features,
    Samples,
    at,
    correlation,
    log,
    rms,
    standardise,
)

_PROFILE_BANDS = 8
_SMALLEST_STEP = 1e-3
_POWERS = (0.25, 0.5, 1.0, 2.0)
_UNIT_CUBE = 0.1  # the centre of [0, 1]^d, where GOMEA starts, in half-widths of the box


def profile(samples: Samples) -> Features:
    """Measure how fast the values grow at each scale, from bands of the sorted log heights."""
    logs = at(samples.logs, samples.order)
    count = logs.shape[1]
    edges = np.geomspace(2, count / 2, _PROFILE_BANDS).round().astype(int)
    edges = np.r_[edges, count * 9 // 10, count * 99 // 100, count - 1]
    means = [logs[:, low : high + 1].mean(axis=1) for low, high in pairwise(edges)]
    for band, step in enumerate(np.diff(means, axis=0)):
        yield f"step{band}", np.log(step + _SMALLEST_STEP)
    yield "depth", means[0]
    yield "spread", log(logs.std(axis=1))


def fits(samples: Samples) -> Features:
    """Measure the log of the variance that polynomial and additive models leave unexplained."""
    bases, logs = samples.design.bases, standardise(samples.logs)
    left = {name: log(basis.unexplained(logs)) for name, basis in bases.items()}
    yield "linear", left["linear"]
    yield "quadratic", left["quadratic"]
    for simpler, richer in pairwise(left):
        yield f"gain_{richer}", left[simpler] - left[richer]
    powers = [standardise(np.exp(power * samples.logs)) for power in _POWERS]
    coupled, separable = (
        np.array([log(bases[name].unexplained(heights)) for heights in powers])
        for name in ("quadratic", "squares")
    )
    for power, error in zip(_POWERS, coupled, strict=True):
        yield f"power{power}", error - left["quadratic"]
    yield "best_power", coupled.min(axis=0)
    yield "coupling", separable.min(axis=0) - coupled.min(axis=0)


def location(samples: Samples) -> Features:
    """Describe where the best points lie, relative to where the optimizers start."""
    points = samples.design.points
    count, dimension = points.shape
    best = points[samples.order[:, : 2 * dimension]]
    weights = 1 / np.arange(1, 2 * dimension + 1)
    middle = weights @ best / weights.sum()
    yield "from_centre", rms(middle)
    yield "from_unit_cube", rms(middle - _UNIT_CUBE)
    yield "largest_coordinate", np.abs(middle).max(axis=1)
    yield "smallest_coordinate", np.abs(middle).min(axis=1)
    yield "first_from_centre", rms(samples.best)
    yield "scatter", log(rms(best - middle[:, None]).mean(axis=1))
    central = samples.ranks[:, samples.design.central_first[: max(2 * dimension, count // 100)]]
    yield "rank_of_centre", central.mean(axis=1) / count
    yield "best_rank_of_centre", np.log((central.min(axis=1) + 1) / count)
    yield "distance_correlation", correlation(distances(middle, points), samples.ranks)
