"""The black-box features of every problem. Only the runs that use them compute them."""

from functools import lru_cache, partial
from importlib import metadata

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.datasets.execution import Shard
from bbselect.fingerprints import code_version, fingerprint
from bbselect.landscape.black_box import MOST_POINTS, black_box_design, features_on
from bbselect.landscape.black_box_design import BlackBoxDesign
from bbselect.landscape.sampling import sobol_points
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.pipelines.problem_table import chunks, families, identities
from bbselect.problems.library import ioh_problem
from bbselect.problems.many_affine import ManyAffine

SMALL_POINTS_FACTOR = 50

_PROBLEMS_PER_SHARD = 250


def sample_black_box(problems: pd.DataFrame, parameters: FeatureParameters) -> dict[str, Shard]:
    """Two rows a problem, by `sample`: `full` pools the paper's designs, `small` has 50d points."""
    version = [code_version(__name__), metadata.version("scipy"), parameters.model_dump()]
    is_compiled = parameters.engine == "compiled"
    return {
        fingerprint(identities(chunk), version): Shard(
            label="black-box features",
            compute=partial(_features, chunk, parameters),
            cost=dimension * len(chunk),
            warm_up=partial(next(iter(chunk.values())), [0.0] * dimension) if is_compiled else None,
        )
        for dimension, _, family in families(problems)
        for chunk in chunks(family, _PROBLEMS_PER_SHARD)
    }


def _features(problems: dict[str, ManyAffine], parameters: FeatureParameters) -> pd.DataFrame:
    dimension = next(iter(problems.values())).dimension
    is_compiled = parameters.engine == "compiled"
    functions = [problem if is_compiled else ioh_problem(problem) for problem in problems.values()]
    samples = {
        "full": (parameters.points_factor, parameters.repeats),
        "small": (SMALL_POINTS_FACTOR, 1),
    }
    tables = []
    for sample, (points_factor, repeats) in samples.items():
        points, design = _design(dimension, points_factor * dimension, repeats, parameters.seed)
        labels = {"dimension": dimension, "problem": list(problems), "sample": sample}
        values = np.array([function(points) for function in functions])
        tables.append(pd.DataFrame(labels).join(features_on(design, values)))
    return pd.concat(tables, ignore_index=True)


@lru_cache(maxsize=4)
def _design(dimension: int, count: int, repeats: int, seed: int) -> tuple[Floats, BlackBoxDesign]:
    points = np.vstack([sobol_points(dimension, count, seed + repeat) for repeat in range(repeats)])
    return points[:MOST_POINTS], black_box_design(points[:MOST_POINTS])
