"""One Gaussian process for all optimizers, in which each result also tells about the others.

The covariance of two results is the kernel of their problems times the covariance of their
optimizers. The kernel and the logit scale are those of the selector `regression`.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.linalg import cho_factor, cho_solve, cholesky, solve_triangular
from scipy.sparse.linalg import LinearOperator, cg

from bbselect.arrays import Floats
from bbselect.landscape.distances import distances
from bbselect.selection.regression import (
    NOISE,
    expected_scores,
    feature_stretch,
    kernel_of,
    to_logits,
)
from bbselect.selection.scaling import Scaling

_SHRINKAGE = 0.1  # of the optimizers' correlations, which rest on few problems
_LEAST_VARIANCE = 1e-6  # for an optimizer that has had the same result everywhere
_TOLERANCE = 1e-4  # of the linear solver, relative to the results' spread


@dataclass(frozen=True)
class JointModel:
    scaling: Scaling
    stretch: Floats  # (features,)
    span: Floats  # (2,) the scores that the logits stand for
    points: Floats  # (problems, features), scaled and stretched
    means: Floats  # (optimizers,) in logits
    covariance: Floats  # (optimizers, optimizers)
    weights: Floats  # (problems, optimizers)

    @classmethod
    def fit(cls, features: pd.DataFrame, results: pd.DataFrame, seed: int = 0) -> Self:
        """Fit to tables with the same rows. Some problems must have a result of every optimizer."""
        scaling = Scaling.fit(features)
        points, (logits, span) = scaling(features), to_logits(results.to_numpy(float))
        # A first fit fills the gaps, so that the features can be weighed on a whole table.
        evenly = points / np.sqrt(max(points.shape[1], 1))
        means, _, weights = _solve(evenly, logits)
        guesses = means + _kernel_between(evenly, evenly) @ weights
        filled = np.where(np.isnan(logits), guesses, logits)
        stretch = feature_stretch(points, filled, np.random.default_rng(seed))
        return cls(scaling, stretch, span, points * stretch, *_solve(points * stretch, logits))

    def locate(self, features: pd.DataFrame) -> Floats:
        """Return the problems' places in the model's space, which the other methods take."""
        return self.scaling(features) * self.stretch

    def logits(self, places: Floats) -> Floats:
        """Predict the logits (problems, optimizers)."""
        return self.means + _kernel_between(places, self.points) @ self.weights

    def scores(self, logits: Floats) -> Floats:
        """Turn logits, whose last axis are the optimizers, into scores."""
        return expected_scores(logits, np.zeros(len(self.means)), self.span)

    def uncertainty(self, places: Floats) -> Floats:
        """Return the covariance between the errors at these problems, as multiples of `covariance`.

        It counts every training problem as if all optimizers had run on it.
        """
        factor = cholesky(_noisy_kernel(self.points), lower=True)
        explained = solve_triangular(factor, _kernel_between(self.points, places), lower=True)
        return _kernel_between(places, places) - explained.T @ explained


def completed(features: pd.DataFrame, results: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """Fill each missing result with the model's estimate. Measured results stay as they are."""
    model = JointModel.fit(features, results, seed)
    # Unlike a new problem, this one shares its noise with its own measured results.
    logits = model.logits(model.points) + NOISE * model.weights
    return results.where(results.notna(), model.scores(logits))


def _solve(points: Floats, logits: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the optimizers' means and covariance, and the kernel weights."""
    kernel, is_known = _noisy_kernel(points), ~np.isnan(logits)
    # Only the problems with every result compare the optimizers fairly.
    is_complete = is_known.all(axis=1)
    factor, complete = cho_factor(kernel[np.ix_(is_complete, is_complete)]), logits[is_complete]
    influence = cho_solve(factor, np.ones(len(complete)))
    means = influence @ complete / influence.sum()
    covariance = (complete - means).T @ cho_solve(factor, complete - means) / len(complete)
    variances = _SHRINKAGE * np.diag(covariance) + _LEAST_VARIANCE
    covariance = (1 - _SHRINKAGE) * covariance + np.diag(variances)

    def as_table(values: Floats) -> Floats:
        table = np.zeros(logits.shape)
        table[is_known] = values
        return table

    # Conjugate gradients never form the covariance of all results, which would not fit in memory
    # for a large portfolio.
    product = LinearOperator(
        (is_known.sum(),) * 2,
        lambda values: (kernel @ as_table(values) @ covariance)[is_known],
        dtype=float,
    )
    solution, _ = cg(product, (logits - means)[is_known], rtol=_TOLERANCE)
    return means, covariance, as_table(solution) @ covariance


def _kernel_between(first: Floats, second: Floats) -> Floats:
    return kernel_of(distances(first, second))


def _noisy_kernel(points: Floats) -> Floats:
    return _kernel_between(points, points) + NOISE * np.eye(len(points))
