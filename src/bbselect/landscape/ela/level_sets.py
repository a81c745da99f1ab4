"""ela_level: how well LDA and QDA tell low values from high ones (Mersmann et al. 2011).

The folds are scikit-learn's unshuffled stratified ones, and the covariances are unbiased, as in
the scikit-learn 1.2 that pflacco pins. A training set's moments are merged from those of its folds.
"""

import math

import numpy as np

from bbselect.arrays import Bools, Floats, Ints
from bbselect.jit.decorators import lean_kernel, routine
from bbselect.landscape.ela.design import Design, Samples
from bbselect.landscape.ela.feature_values import FeatureValues
from bbselect.landscape.ela.whitening import whitening

_PERCENTS = (10, 25, 50)
NAMES = tuple(
    f"ela_level.{measure}_{percent}"
    for percent in _PERCENTS
    for measure in ("mmce_lda", "mmce_qda", "lda_qda")
)

_FOLDS = 10
_HIGH, _LOW, _POOLED = 0, 1, 2
# A covariance is singular if a Cholesky pivot is below this share of its trace, or mere rounding.
_LEAST_RELATIVE_PIVOT = 1e-12
_LEAST_PIVOT = 1e-28


def compute(design: Design, samples: Samples, table: FeatureValues) -> None:
    points = design.once(_whitened)
    for percent, thresholds in zip(_PERCENTS, samples.quantiles(_PERCENTS).T, strict=True):
        is_low = samples.values < thresholds[:, None]
        enough = is_low.sum(axis=1) >= _FOLDS
        errors = np.full((len(is_low), 2), np.nan)
        errors[enough] = error_rates(points, is_low[enough])
        lda, qda = errors.T

        names = [name for name in NAMES if name.endswith(f"_{percent}")]
        singular = "a class has a singular covariance"
        table.rule_out(names, f"fewer than {_FOLDS} values are below the quantile", where=~enough)
        table.put(names[0], lda, singular)
        table.put(names[1], qda, singular)
        table.rule_out(names[2:], "QDA makes no errors", where=qda == 0)
        table.put(names[2], lda / qda, singular)


def error_rates(points: Floats, is_low: Bools) -> Floats:
    """Return the mean errors (m, 2) of LDA and QDA, for points (d, n) and labels (m, n)."""
    d, n = points.shape
    ordered = np.empty((d, n))  # the high points, then the low ones: each fold is two runs
    fold_means, fold_scatters = np.empty((2, _FOLDS, d)), np.empty((2, _FOLDS, d, d))
    means, factors, work = np.empty((2, d)), np.empty((3, d, d)), np.empty((d + 2, n))
    errors = np.zeros((len(is_low), 2))
    for labels, edges, rates in zip(is_low, _fold_edges(is_low), errors, strict=True):
        points.take(labels.argsort(kind="stable"), axis=1, out=ordered, mode="clip")
        _fold_moments(ordered, edges, fold_means, fold_scatters)
        _cross_validate(ordered, edges, fold_means, fold_scatters, means, factors, work, rates)
    return errors


def _whitened(design: Design) -> Floats:
    """Both classifiers are affine invariant, so this only drops directions that X lacks."""
    scores = design.standard.scores
    return whitening(scores) @ scores


def _fold_edges(is_low: Bools) -> Ints:
    """Return where each class's folds start among the ordered points, as (m, 2, folds + 1).

    The fold sizes are those of dealing the points out in turn, the first point's class first.
    """
    low = is_low.sum(axis=1)
    counts = np.column_stack([is_low.shape[1] - low, low])
    dealt_before = counts[:, ::-1] * (is_low[:, :1] != [_HIGH, _LOW])
    turn = (np.arange(_FOLDS) - dealt_before[..., None]) % _FOLDS
    edges = np.zeros((len(is_low), 2, _FOLDS + 1), dtype=np.int64)
    edges[..., 1:] = np.cumsum((counts[..., None] - turn + _FOLDS - 1) // _FOLDS, axis=2)
    edges[:, _LOW] += counts[:, _HIGH, None]
    return edges


@lean_kernel
def _fold_moments(points: Floats, edges: Ints, means: Floats, scatters: Floats) -> None:
    """Write the mean and the scatter matrix (lower triangle) of each class in each fold."""
    for label in range(2):
        for fold in range(_FOLDS):
            start, stop = edges[label, fold], edges[label, fold + 1]
            mean = means[label, fold]
            for a in range(len(points)):
                first = points[a, start:stop]
                total = 0.0
                for j in range(len(first)):
                    total += first[j]
                mean[a] = total / len(first)
                for b in range(a + 1):
                    second = points[b, start:stop]
                    scatters[label, fold, a, b] = _scatter(first, mean[a], second, mean[b])


@routine
def _scatter(first: Floats, first_mean: float, second: Floats, second_mean: float) -> float:
    even = odd = 0.0  # two sums, so that an addition need not wait for the one before
    for half in range(len(first) // 2):
        even += (first[2 * half] - first_mean) * (second[2 * half] - second_mean)
        odd += (first[2 * half + 1] - first_mean) * (second[2 * half + 1] - second_mean)
    if len(first) % 2:
        even += (first[-1] - first_mean) * (second[-1] - second_mean)
    return even + odd


@lean_kernel
def _cross_validate(
    points: Floats,
    edges: Ints,
    fold_means: Floats,
    fold_scatters: Floats,
    means: Floats,
    factors: Floats,
    work: Floats,
    rates: Floats,
) -> None:
    d, n = points.shape
    for fold in range(_FOLDS):
        high = _merge(
            edges[_HIGH],
            fold_means[_HIGH],
            fold_scatters[_HIGH],
            fold,
            means[_HIGH],
            factors[_HIGH],
        )
        low = _merge(
            edges[_LOW], fold_means[_LOW], fold_scatters[_LOW], fold, means[_LOW], factors[_LOW]
        )
        for a in range(d):
            for b in range(a + 1):
                factors[_POOLED, a, b] = (factors[_HIGH, a, b] + factors[_LOW, a, b]) / (
                    high + low - 2
                )
                factors[_HIGH, a, b] /= high - 1
                factors[_LOW, a, b] /= low - 1
        # A point is called low where Mahalanobis²(low) - Mahalanobis²(high) is below the limit.
        lda_limit = 2 * math.log(low / high)
        qda_limit = lda_limit + _factorise(factors[_HIGH]) - _factorise(factors[_LOW])
        if math.isnan(_factorise(factors[_POOLED])):
            rates[0] = np.nan
        if math.isnan(qda_limit) or min(low, high) <= d:
            rates[1] = np.nan

        lda_errors = qda_errors = 0
        for label in range(2):
            start, stop = edges[label, fold], edges[label, fold + 1]
            lda, qda = work[d, : stop - start], work[d + 1, : stop - start]
            _linear_contrast(points, start, means, factors[_POOLED], work[0], lda)
            _quadratic_contrast(points, start, means, factors, work, qda)
            for j in range(stop - start):
                lda_errors += (lda[j] < lda_limit) != (label == _LOW)
                qda_errors += (qda[j] < qda_limit) != (label == _LOW)
        rates[0] += lda_errors / (n - high - low) / _FOLDS
        rates[1] += qda_errors / (n - high - low) / _FOLDS


@routine
def _merge(
    edges: Ints, means: Floats, scatters: Floats, left_out: int, mean: Floats, scatter: Floats
) -> int:
    """Compute the mean, scatter and count of one class in all folds but one."""
    count = edges[_FOLDS] - edges[0] - (edges[left_out + 1] - edges[left_out])
    for a in range(len(mean)):
        total = 0.0
        for fold in range(_FOLDS):
            if fold != left_out:
                total += (edges[fold + 1] - edges[fold]) * means[fold, a]
        mean[a] = total / count
        for b in range(a + 1):
            total = 0.0
            for fold in range(_FOLDS):
                if fold != left_out:
                    shift = (means[fold, a] - mean[a]) * (means[fold, b] - mean[b])
                    total += scatters[fold, a, b] + (edges[fold + 1] - edges[fold]) * shift
            scatter[a, b] = total
    return count


@routine
def _factorise(matrix: Floats) -> float:
    """Do a Cholesky factorisation in place. Return the log determinant, or NaN if singular."""
    trace = 0.0
    for a in range(len(matrix)):
        trace += matrix[a, a]
    log_determinant = 0.0
    for a in range(len(matrix)):
        for b in range(a + 1):
            rest = matrix[a, b]
            for k in range(b):
                rest -= matrix[a, k] * matrix[b, k]
            if b < a:
                matrix[a, b] = rest / matrix[b, b]
            elif rest > _LEAST_RELATIVE_PIVOT * trace + _LEAST_PIVOT:
                matrix[a, a] = math.sqrt(rest)
                log_determinant += math.log(rest)
            else:
                return np.nan
    return log_determinant


@routine
def _linear_contrast(
    points: Floats, start: int, means: Floats, factor: Floats, normal: Floats, out: Floats
) -> None:
    """Write the difference of the squared Mahalanobis distances under the pooled covariance."""
    d = len(points)
    for a in range(d):
        rest = 2 * (means[_HIGH, a] - means[_LOW, a])
        for b in range(a):
            rest -= factor[a, b] * normal[b]
        normal[a] = rest / factor[a, a]
    for j in range(len(out)):
        out[j] = 0.0
    for a in range(d - 1, -1, -1):
        rest = normal[a]
        for b in range(a + 1, d):
            rest -= factor[b, a] * normal[b]
        weight = normal[a] = rest / factor[a, a]
        middle = (means[_HIGH, a] + means[_LOW, a]) / 2
        run = points[a, start:]
        for j in range(len(out)):
            out[j] += weight * (run[j] - middle)


@routine
def _quadratic_contrast(
    points: Floats, start: int, means: Floats, factors: Floats, work: Floats, out: Floats
) -> None:
    """Write the difference of the squared Mahalanobis distances under each class's covariance."""
    for j in range(len(out)):
        out[j] = 0.0
    for label in range(2):
        sign = 1.0 if label == _LOW else -1.0
        for a in range(len(points)):
            run, solved, mean = points[a, start:], work[a], means[label, a]
            for j in range(len(out)):
                solved[j] = run[j] - mean
            for b in range(a):
                earlier, weight = work[b], factors[label, a, b]
                for j in range(len(out)):
                    solved[j] -= weight * earlier[j]
            scale = 1 / factors[label, a, a]
            for j in range(len(out)):
                solved[j] *= scale
                out[j] += sign * solved[j] * solved[j]
