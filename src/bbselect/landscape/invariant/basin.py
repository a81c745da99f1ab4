"""Black-box features of the shape and roughness of the landscape around chosen points.

`chosen` (m, k) holds the rows of k points for each of the m samples.
"""

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.landscape.invariant.design import RIDGE
from bbselect.landscape.invariant.samples import (
    TINY,
    Features,
    Samples,
    at,
    correlation,
    log,
    rms,
    standardise,
)

_LEAST_ROTATION = 1e-3
_LEAST_SLOPE = 1e-6  # below this, a slope's direction is rounding error


def basin(samples: Samples, chosen: Ints) -> Features:
    """Describe the region that the chosen points fill, and how well a quadratic fits there."""
    points = samples.design.points[chosen]
    size, dimension = points.shape[1:]
    offsets = points - points.mean(axis=1, keepdims=True)
    widths, along_axes = _log_variances(offsets)
    yield "volume", widths.mean(axis=1)
    yield "longest", widths[:, -1]
    yield "shortest", widths[:, 0]
    yield "elongation", np.ptp(widths, axis=1)
    yield "rotation", _rotation(widths, along_axes)
    yield "axis_elongation", np.ptp(along_axes, axis=1)
    logs = at(samples.logs, chosen)
    yield "distance_correlation", correlation(rms(points - samples.best[:, None]), logs)
    terms = samples.design.quadratic_terms(offsets / np.exp(along_axes / 2)[:, None])
    terms -= terms.mean(axis=1, keepdims=True)
    gram = terms.transpose(0, 2, 1) @ terms + RIDGE * size * np.eye(terms.shape[2])
    moments = terms.transpose(0, 2, 1) @ standardise(np.exp(logs - logs[:, -1:]))[..., None]
    errors = []
    for used in 2 * dimension, terms.shape[2]:
        right = moments[:, :used]
        explained = (right * np.linalg.solve(gram[:, :used, :used], right)).sum(axis=(1, 2))
        errors.append(log((size - explained) / max(size - used - 1, 1)))
    yield "quadratic", errors[1]
    yield "coupling", errors[0] - errors[1]


def texture(samples: Samples, chosen: Ints) -> Features:
    """Measure how far each point lies from a plane and a smooth surface through its neighbours."""
    design = samples.design
    rises = _rises(samples, chosen, design.curve.shape[1])
    adjacent = rises[..., : design.adjacent]
    step = log(np.median(np.abs(rises[..., 0]), axis=1))
    dips = np.einsum("mkj,mkj->mk", adjacent, design.plane[chosen])
    low, middle, high = log(np.quantile(np.abs(dips), [0.2, 0.5, 0.9], axis=1))
    yield "roughness", middle
    yield "relative_roughness", middle - step
    yield "roughness_to_spread", middle - log(samples.logs.std(axis=1))
    yield "rough_tail", high - middle
    yield "smooth_tail", middle - low
    yield "dips", dips.mean(axis=1) / (np.abs(dips).mean(axis=1) + TINY)
    yield "local_minima", (adjacent.min(axis=2) > 0).mean(axis=1)
    kinks = np.einsum("mkj,mkj->mk", rises, design.curve[chosen])
    low, middle, high = log(np.quantile(np.abs(kinks), [0.15, 0.5, 0.9], axis=1))
    yield "small_kinks", low - step
    yield "median_kinks", middle - step
    yield "large_kinks", high - step
    yield "kink_range", high - low


def slopes(samples: Samples, chosen: Ints) -> Features:
    """Measure how far the gradients are parallel, follow the axes, and point at the best point."""
    design = samples.design
    rises = _rises(samples, chosen, design.slope.shape[2])
    gradients = np.einsum("mkij,mkj->mki", design.slope[chosen], rises)
    steepness = rms(gradients) + _LEAST_SLOPE
    directions = gradients / steepness[..., None]
    widths, along_axes = _log_variances(directions)
    yield "slope_elongation", np.ptp(widths, axis=1)
    yield "slope_rotation", _rotation(widths, along_axes)
    yield "slope_along_axes", np.square(np.square(directions)).mean(axis=(1, 2))
    outwards = design.points[chosen] - samples.best[:, None]
    yield "slope_outwards", ((directions * outwards).mean(axis=2) / (rms(outwards) + TINY)).mean(1)
    yield "slope_spread", np.log(steepness).std(axis=1)


def _rises(samples: Samples, chosen: Ints, neighbours: int) -> Floats:
    """Return each neighbour's log height minus the point's own, as (m, k, neighbours)."""
    logs = at(samples.logs, samples.design.nearest[chosen, : 1 + neighbours])
    return logs[..., 1:] - logs[..., :1]


def _log_variances(vectors: Floats) -> tuple[Floats, Floats]:
    """Return log variances about 0 of vectors (m, k, d), on principal and on coordinate axes."""
    moments = vectors.transpose(0, 2, 1) @ vectors / vectors.shape[1]
    return log(np.linalg.eigvalsh(moments)), log(np.diagonal(moments, axis1=1, axis2=2))


def _rotation(widths: Floats, along_axes: Floats) -> Floats:
    """Compute Hadamard's ratio, which is least when the principal axes are the coordinate axes."""
    return np.log(np.maximum((along_axes - widths).mean(axis=1), 0) + _LEAST_ROTATION)
