"""Features that know a function only by its sampled values, up to their shift and scale.

They describe what decides a race between optimizers: how fast the values fall towards the best
point, how rugged and how ill-conditioned the basin is, and where in the box it lies.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bbselect.arrays import Floats, Ints
from bbselect.errors import InputError
from bbselect.landscape.black_box_design import RIDGE, BlackBoxDesign
from bbselect.problems.box import LOWER, UPPER

FEWEST_POINTS_PER_DIMENSION = 10

_Features = Iterator[tuple[str, Floats]]  # a name, and a value for each sample
_VALUES_PER_BLOCK = 400_000  # keeps the working arrays in the cache
_TINY = 1e-9  # under logarithms and denominators of order one; well above rounding error
_LARGEST_HEIGHT = 1e12  # in medians
_PROFILE_BANDS = 8
_POWERS = (0.25, 0.5, 1.0, 2.0)
_START = 0.1  # the centre of [0, 1]^d, where GOMEA starts, in half-widths of the box


def black_box_features(X: ArrayLike, Y: ArrayLike) -> pd.DataFrame:
    """One row for each sample in `Y` (m, n) or (n,) on the points `X` (n, d) in [-5, 5]^d."""
    points, values = np.asarray(X, np.float64), np.atleast_2d(np.asarray(Y, np.float64))
    if points.ndim != 2 or values.ndim != 2 or values.shape[1] != len(points) or not values.size:
        raise InputError(
            f"X must have shape (n, d) and Y (m, n), not {points.shape} and {values.shape}."
        )
    if len(points) < (fewest := FEWEST_POINTS_PER_DIMENSION * points.shape[1]):
        raise InputError(f"The features need at least {fewest} points, not {len(points)}.")
    if not (np.isfinite(points).all() and np.isfinite(values).all()):
        raise InputError("The points and their values must all be finite.")
    return features_on(black_box_design(points), values)


def black_box_design(points: Floats) -> BlackBoxDesign:
    return BlackBoxDesign((2 * points - (LOWER + UPPER)) / (UPPER - LOWER))


def features_on(design: BlackBoxDesign, values: Floats) -> pd.DataFrame:
    """As `black_box_features`, unchecked, for callers that keep the design."""
    rows = max(1, _VALUES_PER_BLOCK // values.shape[1])
    blocks = [dict(_block(design, values[at : at + rows])) for at in range(0, len(values), rows)]
    return pd.DataFrame({name: np.concatenate([b[name] for b in blocks]) for name in blocks[0]})


def _block(design: BlackBoxDesign, values: Floats) -> _Features:
    count, dimension = design.points.shape
    order = np.argsort(values, axis=1)
    heights = _heights(values, order)
    ascending = np.take_along_axis(heights, order, axis=1)
    # The true minimum is unknown, so a low quantile stands in for the depth that is left.
    floor = ascending[:, [dimension + 1]] + _TINY
    logs = np.log(heights + floor)
    yield from _profile(np.log(ascending + floor))
    yield from _global_fits(design, heights + floor, logs)
    yield from _location(design.points, order)
    terms = design.terms.shape[1] + 1
    near = min(count // 2, max(2 * terms, round(count**0.5)))
    wide = min(count, max(4 * terms, round(count**0.72)))
    for name, size in ("near", near), ("wide", wide):
        best = order[:, :size]
        for part in _basin(design, logs, best), _ruggedness(design, logs, best):
            yield from ((f"{name}.{label}", value) for label, value in part)
    anywhere = order[:, :: max(1, count // 500)]
    yield from ((f"all.{label}", value) for label, value in _ruggedness(design, logs, anywhere))


def _heights(values: Floats, order: Ints) -> Floats:
    """Above the best value, in units of the median's height, or else the largest."""
    halves = values / 2  # so that no difference overflows
    best, median, worst = np.take_along_axis(halves, order[:, [0, order.shape[1] // 2, -1]], 1).T
    unit = np.where(median > best, median - best, np.where(worst > best, worst - best, 1.0))
    with np.errstate(over="ignore"):
        return np.minimum((halves - best[:, None]) / unit[:, None], _LARGEST_HEIGHT)


def _profile(logs: Floats) -> _Features:
    """Steps between bands of the sorted log heights: the exponent of growth at each scale."""
    count = logs.shape[1]
    edges = np.geomspace(2, count / 2, _PROFILE_BANDS).round().astype(int)
    edges = np.r_[edges, count * 9 // 10, count * 99 // 100, count - 1]
    means = [logs[:, low : high + 1].mean(axis=1) for low, high in pairwise(edges)]
    for band, step in enumerate(np.diff(means, axis=0)):
        yield f"profile.step{band}", np.log(step + 1e-3)
    yield "profile.depth", means[0]
    yield "profile.spread", np.log(logs.std(axis=1) + _TINY)


def _global_fits(design: BlackBoxDesign, heights: Floats, logs: Floats) -> _Features:
    standardised = _standardise(logs)
    left = {name: _log(basis.unexplained(standardised)) for name, basis in design.bases.items()}
    yield "fit.linear", left["linear"]
    yield "fit.quadratic", left["quadratic"]
    for simpler, richer in pairwise(left):
        yield f"fit.gain_{richer}", left[simpler] - left[richer]
    powers = [_standardise(np.exp(power * logs)) for power in _POWERS]
    errors = np.array([_log(design.bases["quadratic"].unexplained(p)) for p in powers])
    for power, error in zip(_POWERS, errors, strict=True):
        yield f"fit.power{power}", error - left["quadratic"]
    yield "fit.best_power", errors.min(axis=0)
    separable = np.min([_log(design.bases["squares"].unexplained(p)) for p in powers], axis=0)
    yield "fit.coupling", separable - errors.min(axis=0)


def _location(points: Floats, order: Ints) -> _Features:
    dimension = points.shape[1]
    best = points[order[:, : 2 * dimension]]
    weights = 1 / np.arange(1, best.shape[1] + 1)
    centre = weights @ best / weights.sum()
    yield "best.from_centre", _rms(centre)
    yield "best.from_start", _rms(centre - _START)
    yield "best.largest_coordinate", np.abs(centre).max(axis=1)
    yield "best.smallest_coordinate", np.abs(centre).min(axis=1)
    yield "best.first_from_centre", _rms(best[:, 0])
    yield "best.scatter", _log(_rms(best - centre[:, None]).mean(axis=1))
    ranks = np.empty(order.shape)
    np.put_along_axis(ranks, order, np.linspace(0, 1, order.shape[1])[None], axis=1)
    central = np.argsort(_rms(points), kind="stable")[: max(2 * dimension, len(points) // 100)]
    yield "best.rank_of_centre", ranks[:, central].mean(axis=1)
    yield "best.best_rank_of_centre", np.log(ranks[:, central].min(axis=1) + 1 / len(points))
    squared = np.square(points).sum(axis=1) - 2 * centre @ points.T
    distances = np.sqrt(np.maximum(squared + np.square(centre).sum(axis=1)[:, None], 0))
    yield "best.distance_correlation", _correlation(distances, ranks)


def _basin(design: BlackBoxDesign, logs: Floats, best: Ints) -> _Features:
    """The shape of the region that the best points (m, k) fill, and a quadratic fit in it."""
    points = design.points[best]
    size, dimension = points.shape[1:]
    offsets = points - points.mean(axis=1, keepdims=True)
    covariance = offsets.transpose(0, 2, 1) @ offsets / size
    widths = _log(np.linalg.eigvalsh(covariance))
    along_axes = _log(np.diagonal(covariance, axis1=1, axis2=2))
    yield "volume", widths.mean(axis=1)
    yield "longest", widths[:, -1]
    yield "shortest", widths[:, 0]
    yield "elongation", widths[:, -1] - widths[:, 0]
    yield "rotation", np.log(np.maximum(along_axes.mean(axis=1) - widths.mean(axis=1), 0) + 1e-3)
    yield "axis_elongation", np.ptp(along_axes, axis=1)
    level = np.take_along_axis(logs, best, axis=1)
    distances = _rms(points - points[:, :1])
    yield "distance_correlation", _correlation(distances, level)
    terms = design.quadratic_terms(offsets / np.exp(along_axes / 2)[:, None])
    terms -= terms.mean(axis=1, keepdims=True)
    target = _standardise(np.exp(level - level[:, -1:]))
    gram, moments = terms.transpose(0, 2, 1) @ terms, target[:, None] @ terms
    gram += RIDGE * size * np.eye(gram.shape[1])
    errors = []
    for used in 2 * dimension, gram.shape[1]:
        right = moments[:, 0, :used]
        solution = np.linalg.solve(gram[:, :used, :used], right[..., None])[..., 0]
        errors.append(_log((size - (solution * right).sum(axis=1)) / max(size - used - 1, 1)))
    yield "quadratic", errors[1]
    yield "coupling", errors[0] - errors[1]


def _ruggedness(design: BlackBoxDesign, logs: Floats, chosen: Ints) -> _Features:
    """How far the chosen points (m, k) lie from what their neighbours predict."""
    rows = np.arange(len(logs))[:, None]
    own = logs[rows, chosen]
    around = logs[rows[..., None], design.neighbours[chosen]]
    surprise = own - np.einsum("mkj,mkj->mk", around, design.stencils[chosen])
    low, middle, high = _log(np.quantile(np.abs(surprise), [0.2, 0.5, 0.9], axis=1))
    step = _log(np.abs(around[..., 0] - own).mean(axis=1))
    yield "roughness", middle
    yield "relative_roughness", middle - step
    yield "roughness_to_spread", middle - _log(logs.std(axis=1))
    yield "rough_tail", high - middle
    yield "smooth_tail", middle - low
    yield "dips", surprise.mean(axis=1) / (np.abs(surprise).mean(axis=1) + _TINY)
    yield "local_minima", (around.min(axis=2) > own).mean(axis=1)


def _standardise(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return centred / (_rms(centred)[:, None] + _TINY)


def _correlation(first: Floats, second: Floats) -> Floats:
    return np.einsum("mn,mn->m", _standardise(first), _standardise(second)) / first.shape[1]


def _rms(array: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i->...", array, array) / array.shape[-1])


def _log(values: Floats) -> Floats:
    return np.log(np.maximum(values, _TINY))
