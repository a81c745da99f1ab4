"""The black-box features of problems, on Sobol designs pooled into one sample."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.landscape.black_box import MOST_POINTS, black_box_design, features_on
from bbselect.landscape.invariant.design import BlackBoxDesign
from bbselect.landscape.sampling import sampled_values, sobol_points
from bbselect.problems.protocol import ProblemLike


def pooled_feature_table(
    problems: Mapping[str, ProblemLike], samples: Mapping[str, Mapping[str, Any]]
) -> pd.DataFrame:
    """Compute the rows of one shard: the features of each named problem on each named sample."""
    dimension, tables = next(iter(problems.values())).dimension, []
    for sample, settings in samples.items():
        labels = {"dimension": dimension, "problem": list(problems), "sample": sample}
        tables.append(pd.DataFrame(labels).join(pooled_features(problems.values(), **settings)))
    return pd.concat(tables, ignore_index=True)


def pooled_features(
    problems: Collection[ProblemLike], *, engine: str, points_factor: int, repeats: int, seed: int
) -> pd.DataFrame:
    """Return a row of features for each problem. All must have the same dimension."""
    (dimension,) = {problem.dimension for problem in problems}
    points, design = _design(dimension, points_factor * dimension, repeats, seed)
    return features_on(design, sampled_values(problems, points, engine))


@lru_cache(maxsize=4)
def _design(dimension: int, count: int, repeats: int, seed: int) -> tuple[Floats, BlackBoxDesign]:
    points = np.vstack([sobol_points(dimension, count, seed + repeat) for repeat in range(repeats)])
    return points[:MOST_POINTS], black_box_design(points[:MOST_POINTS])
