"""Features made comparable, by what the training problems alone say of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError, listing
from bbselect.selection.pruning import is_constant

_LEVELS = np.linspace(0.01, 0.99, 9)
_SCORES = (_LEVELS - 0.5) * np.sqrt(12)  # of variance near 1


@dataclass(frozen=True)
class Scaling:
    """Maps each feature's quantiles to evenly spaced scores, so that no outlier dominates."""

    features: list[str]  # those that are finite and vary on the training problems
    quantiles: Floats  # (features, levels)

    @classmethod
    def fit(cls, features: pd.DataFrame) -> Self:
        finite = features.loc[:, np.isfinite(features.to_numpy()).all(axis=0)]
        kept = finite.loc[:, np.logical_not(is_constant(finite))]
        return cls(list(kept), np.quantile(kept.to_numpy(), _LEVELS, axis=0).T)

    def __call__(self, features: pd.DataFrame) -> Floats:
        """Scores (problems, features). NaN counts as the median."""
        if absent := [name for name in self.features if name not in features]:
            raise InputError(f"The selector was trained on features not given: {listing(absent)}.")
        scores = np.empty((len(features), len(self.features)))
        for column, values in enumerate(features[self.features].to_numpy().T):
            scores[:, column] = np.interp(values, self.quantiles[column], _SCORES)
        return np.nan_to_num(scores)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"features": np.array(self.features, str), "quantiles": self.quantiles}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(arrays["features"].tolist(), arrays["quantiles"])
