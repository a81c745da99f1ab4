"""A selector that predicts each optimizer's advantage, by Gaussian-process regression.

An AOCC is the problem's level, which all optimizers share, plus the optimizer's advantage. The
level is learnt from all results, and an advantage from the problems that its optimizer ran on.
Both are on a logit scale, since AOCC saturates once a run finds the optimum.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Floats, Ints
from bbselect.errors import InputError, listing, unknown
from bbselect.landscape.distances import distances
from bbselect.selection.base import Selector
from bbselect.selection.explanation import Scorer
from bbselect.selection.scaling import Scaling

_LENGTH = 3.0  # of the exponential kernel, in root mean square standard scores
NOISE = 0.04  # the variance of the noise, relative to the kernel's
_MARGIN = 0.05  # keeps the logits of 0 and 1 finite
_LEAST_RELEVANCE = 0.3  # is added to each feature's relevance, whose mean is 1
_MOST_PROBLEMS_FOR_RELEVANCE = 1500
_LEAST_DISTANCE = 1e-3  # the kernel has a cusp at zero
_ERROR_NEIGHBOURS = 40
_ARRAYS = ("span", "stretch", "points", "means", "weights", "variances", "errors")


@dataclass(frozen=True)
class RegressionSelector(Selector):
    """Predicts each optimizer's AOCC from a problem's features. Make one with `fit`."""

    scaling: Scaling
    algorithms: list[str]  # the single best solver of the training data first
    span: Floats  # (2,) 0 and 1, or wider for results that are not AOCC
    stretch: Floats  # (features,) makes the relevant ones count more in distances
    points: Floats  # (problems, features), scaled and stretched
    means: Floats  # (algorithms,) in logits
    weights: Floats  # (problems, algorithms)
    variances: Floats  # (algorithms,) of the cross-validated errors in logits
    errors: Floats  # (problems, algorithms) of cross-validated predictions; NaN where not run

    score_name = "predicted performance"

    @classmethod
    def fit(
        cls,
        features: pd.DataFrame,
        aocc: pd.DataFrame,
        seed: int = 0,
        groups: np.ndarray | None = None,
    ) -> Self:
        """Train a selector.

        Args:
            features: Has a row per problem and a column per feature.
            aocc: Has the same rows, and a column per optimizer. NaN marks a missing result.
            seed: Seeds the choice of the problems on which the features are weighed.
            groups: Labels each problem. Problems with the same label, such as the instances of one
                function, are left out together when the errors are estimated. By default each
                problem is left out alone.

        Example:
            >>> features = pd.DataFrame({"ruggedness": np.linspace(0, 1, 20)})
            >>> aocc = pd.DataFrame({"local": np.linspace(0.9, 0.1, 20), "global": 0.5})
            >>> selector = RegressionSelector.fit(features, aocc)
            >>> selector.select(pd.DataFrame({"ruggedness": [0.1, 0.9]})).tolist()
            ['local', 'global']
        """
        if len(features) != len(aocc) or aocc.empty:
            raise InputError(
                f"Features and results need the same problems, and at least one: they have "
                f"{len(features)} and {len(aocc)} rows."
            )
        if unrun := list(aocc.columns[aocc.isna().all()]):
            raise InputError(f"No training problem has a result of {listing(unrun)}.")
        has_result = aocc.notna().any(axis=1).to_numpy()
        features, scores = features[has_result], aocc.to_numpy(float)[has_result]
        codes = (np.arange(len(aocc)) if groups is None else pd.factorize(groups)[0])[has_result]
        scaling = Scaling.fit(features)
        points = scaling(features)
        logits, span = to_logits(scores)
        stretch = feature_stretch(points, logits, np.random.default_rng(seed))
        points = points * stretch
        means, weights, misses = _solve(points, logits, codes)
        variances = np.nanmean(np.square(misses), axis=0)
        errors = scores - expected_scores(logits - misses, variances, span)
        # Gaps are filled in, or an optimizer that ran on easy problems would pass for the best.
        gaps = np.isnan(scores).any(axis=1)
        guesses = means + kernel_of(distances(points[gaps], points)) @ weights
        totals = np.nansum(scores, axis=0)
        totals += expected_scores(guesses, variances, span).sum(
            axis=0, where=np.isnan(scores[gaps])
        )
        order = np.argsort(-totals, kind="stable")
        parts = (part[..., order] for part in (means, weights, variances, errors))
        return cls(scaling, list(aocc.columns[order]), span, stretch, points, *parts)

    @property
    def features(self) -> list[str]:
        return self.scaling.features

    @property
    def sbs(self) -> str:
        return self.algorithms[0]

    def predict(self, features: pd.DataFrame) -> pd.DataFrame:
        """Predict the AOCC of each optimizer on each problem.

        Args:
            features: Has a row per problem, and the columns that the selector was trained on.

        Example:
            >>> features = pd.DataFrame({"ruggedness": np.linspace(0, 1, 20)})
            >>> aocc = pd.DataFrame({"local": np.linspace(0.9, 0.1, 20), "global": 0.5})
            >>> selector = RegressionSelector.fit(features, aocc)
            >>> expected = selector.predict(pd.DataFrame({"ruggedness": [0.25]}))
            >>> expected.loc[0, ["global", "local"]].round(1).to_dict()
            {'global': 0.5, 'local': 0.7}
        """
        logits = self.means + kernel_of(self.distances(features)) @ self.weights
        return pd.DataFrame(
            expected_scores(logits, self.variances, self.span), features.index, self.algorithms
        )

    def scorer(self) -> Scorer:
        return self.predict

    def uncertainty(self, features: pd.DataFrame, relative_to: str | None = None) -> pd.DataFrame:
        """Estimate the root mean square error of `predict`, from the most similar problems.

        Args:
            features: Has a row per problem, and the columns that the selector was trained on.
            relative_to: Names an optimizer. The error is then that of the difference from it.

        Example:
            >>> features = pd.DataFrame({"ruggedness": np.linspace(0, 1, 20)})
            >>> aocc = pd.DataFrame({"local": np.linspace(0.9, 0.1, 20), "global": 0.5})
            >>> selector = RegressionSelector.fit(features, aocc)
            >>> bool(selector.uncertainty(features).max(axis=None) < 0.1)
            True
        """
        if relative_to is not None and relative_to not in self.algorithms:
            raise unknown("algorithm", relative_to, self.algorithms)
        nearest_first = np.argsort(self.distances(features), axis=1)
        spread = _local_rms(self.errors, nearest_first)
        if relative_to is not None:
            other = [self.algorithms.index(relative_to)]
            paired = _local_rms(self.errors - self.errors[:, other], nearest_first)
            # Two optimizers that share no problem count as independent.
            spread = np.where(np.isnan(paired), np.hypot(spread, spread[:, other]), paired)
        return pd.DataFrame(spread, features.index, self.algorithms)

    def distances(self, features: pd.DataFrame) -> Floats:
        """Compute the distance from each problem to each training problem, in scaled features."""
        return distances(self.scaling(features) * self.stretch, self.points)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return plain arrays, which `np.savez` can store without pickle."""
        own = {name: getattr(self, name) for name in _ARRAYS}
        return {**self.scaling.to_arrays(), "algorithms": np.array(self.algorithms), **own}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        own = (np.asarray(arrays[name], float) for name in _ARRAYS)
        return cls(Scaling.from_arrays(arrays), arrays["algorithms"].tolist(), *own)


def to_logits(scores: Floats) -> tuple[Floats, Floats]:
    """Return the logits of the scores, and the span of scores that they stand for."""
    span = np.array([min(np.nanmin(scores), 0), max(np.nanmax(scores), 1)])
    shares = (scores - span[0]) / np.ptp(span)
    return np.log((shares + _MARGIN) / (1 + _MARGIN - shares)), span


def expected_scores(logits: Floats, variances: Floats, span: Floats) -> Floats:
    """Compute the mean AOCC when the logit is normal, by the probit approximation."""
    shrunk = logits / np.sqrt(1 + np.pi / 8 * variances)
    return np.interp(0.5 + (0.5 + _MARGIN) * np.tanh(shrunk / 2), [0, 1], span)


def _solve(points: Floats, scores: Floats, groups: Ints) -> tuple[Floats, Floats, Floats]:
    """Return the means, the kernel weights, and the errors when each group is left out."""
    kernel = kernel_of(distances(points, points))
    means = np.nanmean(scores, axis=0)
    centred = scores - means
    is_complete = ~np.isnan(scores).any(axis=0)
    weights, errors = np.zeros(scores.shape), np.full(scores.shape, np.nan)
    if is_complete.any():
        weights[:, is_complete], errors[:, is_complete] = _regress(
            kernel, centred[:, is_complete], groups
        )
        level = centred[:, is_complete].mean(axis=1, keepdims=True)
        level_weights, level_errors = (
            part[:, is_complete].mean(axis=1, keepdims=True) for part in (weights, errors)
        )
    else:
        # A problem's own results would hide the advantages, so its level comes from the others.
        measured = np.nanmean(centred, axis=1, keepdims=True)
        level_weights, surprise = _regress(kernel, measured, groups)
        level, level_errors = measured - surprise, np.zeros_like(measured)
    for rows, columns in _patterns(scores):
        if not rows.all():
            cells = np.ix_(rows, columns)
            advantages = (scores - level)[cells]
            means[columns] = advantages.mean(axis=0)
            own, missed = _regress(
                kernel[np.ix_(rows, rows)], advantages - means[columns], groups[rows]
            )
            weights[:, columns] = level_weights
            weights[cells] += own
            errors[cells] = missed + level_errors[rows]
    return means, weights, errors


def feature_stretch(points: Floats, scores: Floats, random: np.random.Generator) -> Floats:
    """Weigh each feature by how steeply the advantages change along it in a first fit."""
    count = max(points.shape[1], 1)
    rows = random.permutation(len(points))[:_MOST_PROBLEMS_FOR_RELEVANCE]
    points, scores = points[rows] / np.sqrt(count), scores[rows]
    weights = _solve(points, scores[:, ~np.isnan(scores).all(axis=0)], groups=rows)[1]
    apart = distances(points, points)
    pull = kernel_of(apart) / np.maximum(apart, _LEAST_DISTANCE)
    np.fill_diagonal(pull, 0)
    steepness = np.zeros(points.shape[1])
    for column in (weights - weights.mean(axis=1, keepdims=True)).T:
        gradients = pull @ (column[:, None] * points) - (pull @ column)[:, None] * points
        steepness += np.square(gradients).sum(axis=0)
    relevance = count * steepness / (steepness.sum() or 1.0) + _LEAST_RELEVANCE
    return np.sqrt(relevance / relevance.sum())


def _regress(kernel: Floats, targets: Floats, groups: Ints) -> tuple[Floats, Floats]:
    """Return the kernel weights and the leave-one-out errors.

    These are equations 2.27 and 5.12 of Rasmussen and Williams (2006). To leave out a whole group,
    its block of the inverse kernel replaces the diagonal element.
    """
    from scipy.linalg import cholesky, lapack  # here, since predicting needs no SciPy

    factor = cholesky(kernel + NOISE * np.eye(len(kernel)), lower=True)
    inverse, _ = lapack.dtrtri(factor, lower=True)
    weights = inverse.T @ (inverse @ targets)
    errors = weights / np.square(inverse).sum(axis=0)[:, None]
    for group in np.flatnonzero(np.bincount(groups) > 1):
        columns = inverse[:, groups == group]
        errors[groups == group] = np.linalg.solve(columns.T @ columns, weights[groups == group])
    return weights, errors


def _patterns(table: Floats) -> Iterator[tuple[Bools, Bools]]:
    """Group the columns that are known in the same rows, and yield each group's two masks."""
    masks, groups = np.unique(~np.isnan(table.T), axis=0, return_inverse=True)
    return ((rows, groups == group) for group, rows in enumerate(masks))


def _local_rms(errors: Floats, nearest_first: np.ndarray) -> Floats:
    spread = np.full((len(nearest_first), errors.shape[1]), np.nan)
    for rows, columns in _patterns(errors):
        if rows.any():
            known = nearest_first[rows[nearest_first]].reshape(len(nearest_first), rows.sum())
            nearby = errors[:, columns][known[:, :_ERROR_NEIGHBOURS]]
            spread[:, columns] = np.sqrt(np.square(nearby).mean(axis=1))
    return spread


def kernel_of(apart: Floats) -> Floats:
    return np.exp(apart / -_LENGTH)
