"""Put features on one scale, using only the training problems."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError, listing

_LARGEST_SCORE = 2.5
# A spread this small beside the values themselves is rounding error.
_CONSTANT_TOLERANCE = 1e-12


def is_constant(column: pd.Series | pd.DataFrame) -> bool | pd.Series:
    """Tell whether a column, or each column of a table, varies only by rounding error."""
    return column.max() - column.min() <= _CONSTANT_TOLERANCE * column.abs().max()


@dataclass(frozen=True)
class Scaling:
    """Turns features into standard scores, which are clipped so that no outlier dominates."""

    features: list[str]  # those that are finite and vary on the training problems
    centre: Floats  # (features,)
    scale: Floats  # (features,)

    @classmethod
    def fit(cls, features: pd.DataFrame) -> Self:
        finite = features.loc[:, np.isfinite(features.to_numpy()).all(axis=0)]
        kept = finite.loc[:, np.logical_not(is_constant(finite))]
        return cls(list(kept), kept.to_numpy(float).mean(axis=0), kept.to_numpy(float).std(axis=0))

    def __call__(self, features: pd.DataFrame) -> Floats:
        """Return the scores (problems, features). A missing value counts as the mean."""
        if absent := [name for name in self.features if name not in features]:
            raise InputError(f"The selector was trained on features not given: {listing(absent)}.")
        scores = (features[self.features].to_numpy(float) - self.centre) / self.scale
        return np.nan_to_num(scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            "features": np.array(self.features, str),
            "centre": self.centre,
            "scale": self.scale,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(arrays["features"].tolist(), arrays["centre"], arrays["scale"])
