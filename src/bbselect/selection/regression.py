"""A selector that predicts each algorithm's advantage, by Gaussian-process regression."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError, listing

_NOISE = 0.3
_NEIGHBOURS = 40
_CLIP = 4.0


@dataclass(frozen=True)
class RegressionSelector:
    features: list[str]
    algorithms: list[str]  # the single best solver of the training data first
    centre: Floats  # (features,)
    scale: Floats  # (features,)
    points: Floats  # (problems, features)
    means: Floats  # (algorithms,)
    weights: Floats  # (problems, algorithms)
    errors: Floats  # (problems, algorithms) of leave-one-out predictions; NaN where not run

    @classmethod
    def fit(cls, features: pd.DataFrame, aocc: pd.DataFrame, seed: int = 0) -> Self:
        """One row a problem in both; `aocc` has a column an algorithm, NaN where it did not run."""
        if unrun := list(aocc.columns[aocc.isna().all()]):
            raise InputError(f"No training problem has a result of {listing(unrun)}.")
        aocc = aocc[aocc.mean().sort_values(ascending=False, kind="stable").index]
        values, scores = features.to_numpy(), aocc.to_numpy()
        centre, scale = values.mean(axis=0), values.std(axis=0) + 1e-9
        points = np.clip((values - centre) / scale, -_CLIP, _CLIP)
        means = np.nanmean(scores, axis=0)
        weights, errors = np.zeros(scores.shape), np.full(scores.shape, np.nan)
        masks, groups = np.unique(~np.isnan(scores.T), axis=0, return_inverse=True)
        for group, rows in enumerate(masks):
            cells = np.ix_(rows, groups == group)
            kernel = _kernel(points[rows], points[rows]) + _NOISE * np.eye(rows.sum())
            inverse = np.linalg.inv(kernel)
            weights[cells] = inverse @ (scores - means)[cells]
            errors[cells] = weights[cells] / np.diag(inverse)[:, None]
        return cls(list(features), list(aocc), centre, scale, points, means, weights, errors)

    @property
    def sbs(self) -> str:
        return self.algorithms[0]

    def predict(self, features: pd.DataFrame) -> pd.DataFrame:
        """The expected AOCC of each algorithm on each row."""
        expected = self.means + self._similarity(features) @ self.weights
        return pd.DataFrame(expected.clip(0, 1), features.index, self.algorithms)

    def select(self, features: pd.DataFrame) -> pd.Series:
        return self.predict(features).idxmax(axis=1)

    def uncertainty(self, features: pd.DataFrame, relative_to: str | None = None) -> pd.DataFrame:
        """The standard error of `predict`, or of its difference from one algorithm."""
        errors = self.errors
        if relative_to is not None:
            errors = errors - errors[:, [self.algorithms.index(relative_to)]]
        nearest = np.argsort(-self._similarity(features), axis=1)[:, :_NEIGHBOURS]
        spread = np.sqrt(np.nanmean(errors[nearest] ** 2, axis=1))
        return pd.DataFrame(spread, features.index, self.algorithms)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Plain arrays, as `np.savez` stores without pickle."""
        return {field.name: np.asarray(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        names = [arrays[name].tolist() for name in ("features", "algorithms")]
        return cls(*names, *(arrays[field.name] for field in fields(cls)[2:]))

    def _similarity(self, features: pd.DataFrame) -> Floats:
        points = (features[self.features].to_numpy() - self.centre) / self.scale
        return _kernel(points.clip(-_CLIP, _CLIP), self.points)


def _kernel(first: Floats, second: Floats) -> Floats:
    squared = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    return np.exp(-np.sqrt(np.maximum(squared, 0) / first.shape[1]) / 2)
