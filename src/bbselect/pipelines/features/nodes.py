from functools import lru_cache, partial
from importlib import metadata

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.datasets.execution import Shard
from bbselect.fingerprints import code_version, fingerprint
from bbselect.landscape.design import Design
from bbselect.landscape.features import FEATURE_NAMES, design_features
from bbselect.landscape.library import library_features
from bbselect.landscape.sampling import normalise, sobol_points
from bbselect.pipelines.engine_check import spot_check_problems
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.pipelines.problem_table import KEY, chunks, families, identities
from bbselect.problems.library import ioh_problem
from bbselect.problems.many_affine import ManyAffine

_PROBLEMS_PER_SHARD = {"compiled": 250, "libraries": 2}


def sample_landscapes(problems: pd.DataFrame, parameters: FeatureParameters) -> dict[str, Shard]:
    is_compiled = parameters.engine == "compiled"
    if is_compiled:
        spot_check_problems(problems)
    version = [code_version(__name__), metadata.version("scipy"), parameters.model_dump()]
    smallest = parameters.model_copy(update={"points_factor": 50, "repeats": 1, "ic_start": 0})
    return {
        fingerprint(identities(chunk), version): Shard(
            label="features",
            compute=partial(_mean_features, chunk, parameters),
            cost=dimension * len(chunk),
            warm_up=partial(_mean_features, chunk, smallest) if is_compiled else None,
        )
        for dimension, _, family in families(problems)
        for chunk in chunks(family, _PROBLEMS_PER_SHARD[parameters.engine])
    }


def collect_features(shards: pd.DataFrame) -> pd.DataFrame:
    return shards.sort_values(KEY, ignore_index=True)


def _mean_features(problems: dict[str, ManyAffine], parameters: FeatureParameters) -> pd.DataFrame:
    dimension = next(iter(problems.values())).dimension
    count, start = parameters.points_factor * dimension, parameters.ic_start
    repeats = []
    for seed in range(parameters.seed, parameters.seed + parameters.repeats):
        points, design = _design(dimension, count, seed, start)
        if parameters.engine == "compiled":
            values = _scaled([f(points) for f in problems.values()], parameters.y_scaling)
            repeats.append(design_features(design, values))
        else:
            values = _scaled(
                [ioh_problem(f)(points) for f in problems.values()], parameters.y_scaling
            )
            repeats.append(np.array([library_features(points, y, ic_start=start) for y in values]))
    labels = {"dimension": dimension, "problem": list(problems), "engine": parameters.engine}
    return pd.DataFrame(labels).join(pd.DataFrame(np.mean(repeats, axis=0), columns=FEATURE_NAMES))


@lru_cache(maxsize=10)
def _design(dimension: int, count: int, seed: int, ic_start: int) -> tuple[Floats, Design]:
    """Kept by each worker, since all problems of a dimension share the designs."""
    points = sobol_points(dimension, count, seed)
    return points, Design(points, ic_start=ic_start)


def _scaled(samples: list[Floats], scaling: str) -> Floats:
    values = np.array(samples)
    if scaling == "none":
        return values
    return normalise(-values if scaling == "flipped" else values)
