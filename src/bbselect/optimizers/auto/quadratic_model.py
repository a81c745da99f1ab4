"""A quadratic model of the latest points, in the coordinates of a CMA-ES's distribution.

The model grows from linear to diagonal to full as points come in, as in Hansen (2019), "A Global
Surrogate Assisted CMA-ES". Few functions are quadratic, but many are a monotonic function of a
quadratic. So several transforms of the values are fitted, and the one that fits best is kept.
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.memory import as_table
from bbselect.jit.rows import add_rows, dot, padded, write_gram
from bbselect.optimizers.auto.archive import Archive, Records, copy, slot_of
from bbselect.optimizers.auto.linear_algebra import (
    add_multiple,
    factorise,
    fill,
    multiply_transposed,
    solve,
)
from bbselect.optimizers.ranking import argsort_into

_LARGEST_FULL_DIMENSION = 20  # the cost of a fit grows with the sixth power of the dimension
_LARGEST_DIMENSION = 60
_POINTS_PER_TERM = 2
_FEWEST_POINTS = 20
_RIDGE = 1e-11
_TRANSFORMS = 6
_CHECKED_POINTS = 15
_SQUARED_TERMS_PER_POINT = 2000  # A model of p terms serves for at least p² / 2000 new points.

_STATUS = np.dtype([("terms", "i8"), ("next_fit", "f8"), ("has_proposed", "?")])


class Model(NamedTuple):
    """It is a function of z, where x = centre + Fᵀz. The matrices are padded for `add_rows`."""

    status: Records  # (1,) of _STATUS. With 0 terms there is no model.
    coefficients: Floats  # (p,) the constant, the slopes, the squares, and then the products
    Q: Floats  # (d, d) the coefficients of the squares and products again, as an upper triangle
    centre: Floats  # (d,)
    F: Floats  # (d, d) upper triangular
    inverse: Floats  # (d, d) F⁻¹
    rows: Floats  # (n, p + transforms) the weighted terms and targets of the points
    normal: Floats  # (p, p + transforms) the normal equations, and later the Hessian
    values: Floats  # (n,) scratch for the latest values, the newest first
    order: Ints  # (n,)
    scratch: Floats  # (3, max(p, n))


def points_needed(dimension: int) -> int:
    return max(_POINTS_PER_TERM * _most_terms(dimension), _FEWEST_POINTS)


def _most_terms(d: int) -> int:
    if d > _LARGEST_DIMENSION:
        return 0
    return (d + 1) * (d + 2) // 2 if d <= _LARGEST_FULL_DIMENSION else 2 * d + 1


def new_model(dimension: int) -> Model:
    p, n = _most_terms(dimension), points_needed(dimension)
    d = dimension if p else 0
    return Model(
        status=np.zeros(1, _STATUS),
        coefficients=np.zeros(p),
        Q=padded(d, d),
        centre=np.zeros(d),
        F=padded(d, d),
        inverse=padded(d, d),
        rows=padded(n, p + _TRANSFORMS),
        normal=padded(p + 2, p + _TRANSFORMS),
        values=np.zeros(n),
        order=np.zeros(n, np.int64),
        scratch=padded(3, n),
    )


@routine
def fit(model: Model, archive: Archive, count: int, mean: Floats, U: Floats, sigma: float) -> float:
    """Fit the latest `count` points, in the coordinates z where x = mean + σ Uᵀz.

    The last fit is kept if too few points have come since. Returns Kendall's rank correlation
    between the model and the newest values.
    """
    status, stored, n = model.status[0], archive.summary[0].stored, min(count, len(model.values))
    p = _terms_for(n, len(mean), len(model.coefficients))
    if p != status.terms or stored > status.next_fit:
        status.terms, status.has_proposed = p, False
        if p == 0:
            return 0.0
        _set_coordinates(model, mean, U, sigma)
        rank_latest(model, archive, n)
        kept = min(n, max(int(archive.tuning[0].share_fitted * n), p + 2))
        if not (
            _set_up_equations(model, archive, kept) and factorise(model.normal, p, p + _TRANSFORMS)
        ):
            status.terms = 0
            return 0.0
        misfit = _keep_the_best_transform(model, kept)
        # A fit serves for more points if it is dear, and for still more if it is poor anyway.
        status.next_fit = stored + p * p / _SQUARED_TERMS_PER_POINT * min(1 + 20 * misfit, 8.0)
    return agreement(model, archive, n, n) if p else 0.0


@routine
def rank_latest(model: Model, archive: Archive, count: int) -> None:
    for age in range(count):
        model.values[age] = archive.values[slot_of(archive, age)]
    argsort_into(model.values, count, model.order)


@routine
def _set_coordinates(model: Model, mean: Floats, U: Floats, sigma: float) -> None:
    d = len(mean)
    copy(mean, model.centre)
    for i in range(d - 1, -1, -1):
        row = model.inverse[i]
        for j in range(i, d):
            model.F[i, j] = sigma * U[i, j]
        fill(row, 0.0)
        row[i] = 1.0 / model.F[i, i]
        add_rows(-row[i], as_table(model.F[i][i + 1 :]), 1, model.inverse[i + 1 :], i + 1, d, row)


@inline
def _terms_for(n: int, d: int, most: int) -> int:
    if most == 0 or n < d + 3:
        return 0
    if n >= 1.1 * most + 1:
        return most
    return 2 * d + 1 if n >= 2 * d + 3 else d + 1


@inline
def _write_z(model: Model, x: Floats, z: Floats) -> None:
    d, offset = len(x), model.scratch[0]
    for j in range(d):
        offset[j], z[j] = x[j] - model.centre[j], 0.0
    add_rows(1.0, as_table(offset), 1, model.inverse, 0, d, z)


@inline
def _write_terms(model: Model, x: Floats, row: Floats) -> None:
    """Write the terms of a point: 1, z, its squares and its products. `row` is padded."""
    d, p = len(x), model.status[0].terms
    row[0] = 1.0
    _write_z(model, x, row[1:])
    if p > d + 1:
        for i in range(1, d + 1):
            row[d + i] = row[i] * row[i]
    if p > 2 * d + 1:
        term = 2 * d + 1
        for i in range(1, d):
            for j in range(i + 1, d + 1):
                row[term] = row[i] * row[j]
                term += 1


@routine
def _set_up_equations(model: Model, archive: Archive, kept: int) -> bool:
    """Weighted least squares on the best points. Better and nearer points weigh more."""
    d, p, tuning = len(model.centre), model.status[0].terms, archive.tuning[0]
    least, end = model.values[model.order[0]], p + _TRANSFORMS
    extent = model.values[model.order[kept - 1]] - least
    if not 0.0 < extent < math.inf:
        return False
    for rank in range(kept):
        age, row = model.order[rank], model.rows[rank]
        _write_terms(model, archive.points[slot_of(archive, age)], row)
        for transform in range(_TRANSFORMS):
            row[p + transform] = _transformed((model.values[age] - least) / extent, transform)
        weight = 1.0 - (1.0 - tuning.weight_of_worst) * rank / kept
        weight /= 1.0 + dot(row[1 : d + 1], row[1 : d + 1]) / (tuning.reach_of_weights * d)
        for term in range(end):
            row[term] *= weight
    write_gram(model.rows[:kept], p, end, model.normal)
    for i in range(p):
        model.normal[i, i] += _RIDGE * (model.normal[i, i] + 1e-6 * model.normal[0, 0])
    return True


@inline
def _transformed(share: float, transform: int) -> float:
    """Increasing functions on [0, 1], from those that undo a cone to those that undo a quartic."""
    if transform == 0:
        return share
    if transform <= 2:
        return share * (1.0 + (0.6 if transform == 1 else 3.0) * share)
    if transform <= 4:
        return math.sqrt(share + (0.2 if transform == 3 else 0.01))
    return math.sqrt(math.sqrt(share + 0.001))


@routine
def _keep_the_best_transform(model: Model, kept: int) -> float:
    """Solve for the coefficients, and return the share of the variance that they leave unexplained.

    With A = UᵀU, the entries of U⁻ᵀb are the parts of a target that each term explains.
    """
    p, best, most_explained = model.status[0].terms, model.status[0].terms, 0.0
    for column in range(p, p + _TRANSFORMS):
        variance, explained = -(model.normal[0, column] ** 2), 0.0
        for rank in range(kept):
            variance += model.rows[rank, column] ** 2
        for term in range(1, p):
            explained += model.normal[term, column] ** 2
        if explained > most_explained * variance:
            best, most_explained = column, explained / variance
    for term in range(p):
        model.coefficients[term] = model.normal[term, best]
    c, d = model.coefficients, len(model.centre)
    solve(model.normal, c[:p])
    term = 2 * d + 1
    for i in range(d):
        model.Q[i, i] = c[d + 1 + i] if p > d + 1 else 0.0
        for j in range(i + 1, d):
            model.Q[i, j] = c[term] if term < p else 0.0
            term += 1
    return (1.0 - most_explained) * kept / (kept - p)


@routine
def agreement(model: Model, archive: Archive, count: int, newest: int) -> float:
    """Kendall's rank correlation between the model and the values of the latest `count` points.

    Only pairs with one of the `newest` points count.
    """
    predicted, values, concordant, pairs = model.scratch[2], model.values, 0, 0
    for k in range(min(count, _CHECKED_POINTS)):
        slot = slot_of(archive, k)
        predicted[k], values[k] = predict(model, archive.points[slot]), archive.values[slot]
        for other in range(min(k, newest)):
            concordant += (predicted[k] - predicted[other]) * (values[k] - values[other]) > 0.0
            pairs += 1
    return 2.0 * concordant / max(pairs, 1) - 1.0


@routine
def predict(model: Model, x: Floats) -> float:
    """The model's value, without its constant."""
    d, z, slopes = len(x), model.scratch[1], model.scratch[0]
    _write_z(model, x, z)
    copy(model.coefficients[1 : d + 1], slopes)
    add_rows(1.0, as_table(z), 1, model.Q, 0, d, slopes)
    return dot(z[:d], slopes)


@routine
def minimise(model: Model, x: Floats, reach: float) -> bool:
    """Write the model's minimum into x, or else a low point whose z is no longer than `reach`.

    Each fit proposes one point only.
    """
    d, c, H = len(x), model.coefficients, model.normal
    slope, z = math.sqrt(dot(c[1 : d + 1], c[1 : d + 1])), model.scratch[0][: len(x)]
    if model.status[0].has_proposed or not 0.0 < slope < math.inf:
        return False
    model.status[0].has_proposed, damping = True, 0.0
    for _ in range(12):
        for i in range(d):
            copy(model.Q[i][i:d], H[i][i:])
            H[i, i], H[i, d] = damping + 2.0 * model.Q[i, i], -c[1 + i]
        if factorise(H, d, d + 1):
            for i in range(d):
                z[i] = H[i, d]
            solve(H, z)
            if dot(z, z) <= 1.0001 * reach * reach:
                multiply_transposed(model.F, z, model.scratch[1])
                copy(model.centre, x)
                add_multiple(1.0, model.scratch[1][:d], x)
                return True
        damping = 3.0 * damping if damping else slope / (3.0 * reach)
    return False
