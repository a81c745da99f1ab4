"""The features of problems, averaged over Sobol designs, on either engine."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.landscape.ela.design import Design
from bbselect.landscape.ela.features import FEATURE_NAMES, design_features
from bbselect.landscape.ela.library import library_features
from bbselect.landscape.sampling import sampled_values, scaled, sobol_points
from bbselect.problems.protocol import ProblemLike


def mean_feature_table(problems: Mapping[str, ProblemLike], **settings: Any) -> pd.DataFrame:
    """Compute the rows of one shard: `mean_features` of named problems of one dimension."""
    values = mean_features(problems.values(), **settings)
    dimension = next(iter(problems.values())).dimension
    labels = {"dimension": dimension, "problem": list(problems), "engine": settings["engine"]}
    return pd.DataFrame(labels).join(pd.DataFrame(values, columns=FEATURE_NAMES))


def mean_features(
    problems: Collection[ProblemLike],
    *,
    engine: str,
    points_factor: int,
    repeats: int,
    y_scaling: str,
    ic_start: int,
    seed: int,
) -> Floats:
    """Return the features (problems, 67). All problems must have the same dimension."""
    (dimension,) = {problem.dimension for problem in problems}
    is_compiled = engine == "compiled"
    by_design = []
    for design_seed in range(seed, seed + repeats):
        points, design = _design(dimension, points_factor * dimension, design_seed, ic_start)
        values = scaled(sampled_values(problems, points, engine), y_scaling)
        by_design.append(
            design_features(design, values)
            if is_compiled
            else np.array([library_features(points, y, ic_start=ic_start) for y in values])
        )
    return np.mean(by_design, axis=0)


@lru_cache(maxsize=10)
def _design(dimension: int, count: int, seed: int, ic_start: int) -> tuple[Floats, Design]:
    """Each worker caches the designs, because all problems of a dimension share them."""
    points = sobol_points(dimension, count, seed)
    return points, Design(points, ic_start=ic_start)
