"""The plane in which Figures 2 and 3 show the problems."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull
from sklearn.decomposition import PCA

from bbselect.arrays import Floats

NO_PLANE = "the selected features do not vary in two independent directions"

_FLAT = 1e-6  # a spread of normalised features below this is rounding error
_ON_THE_HULL = 1e-9


@dataclass(frozen=True)
class Projection:
    """The problems along the first two principal components of their features."""

    points: pd.DataFrame  # by problem: x, y and the traits
    explained: Floats  # (2,) shares of the variance of the problems that it is fitted on
    hull: ConvexHull | None  # of the BBOB instances, if it is fitted on them

    @property
    def basis(self) -> str:
        return "the BBOB instances" if self.hull else "all problems"

    def axis_label(self, axis: int) -> str:
        return f"Principal component {axis + 1} ({self.explained[axis]:.0%} of variance)"

    def share_within_hull(self) -> float:
        """Return the share of the non-BBOB problems inside BBOB's hull, or NaN if undefined."""
        others = self.points.loc[self.points["kind"] != "bbob", ["x", "y"]].to_numpy()
        if self.hull is None or not len(others):
            return np.nan
        normals, offsets = self.hull.equations[:, :2], self.hull.equations[:, 2]
        return (others @ normals.T + offsets <= _ON_THE_HULL).all(axis=1).mean()


def project(features: pd.DataFrame, traits: pd.DataFrame) -> Projection | None:
    """Project the problems on two principal components, or return None if they span no plane.

    The components are fitted on the BBOB instances, as in the paper, or else on all problems.
    """
    traits = traits.loc[features.index]
    values = features.to_numpy(float)
    bbob = values[traits["kind"] == "bbob"]
    on_bbob = _spans_a_plane(bbob)
    if not (on_bbob or _spans_a_plane(values)):
        return None
    pca = PCA(2, svd_solver="full").fit(bbob if on_bbob else values)
    x, y = pca.transform(values).T
    hull = ConvexHull(pca.transform(bbob)) if on_bbob else None
    return Projection(traits.assign(x=x, y=y), pca.explained_variance_ratio_, hull)


def _spans_a_plane(points: Floats) -> bool:
    return len(points) > 2 and np.linalg.matrix_rank(points - points.mean(axis=0), _FLAT) >= 2
