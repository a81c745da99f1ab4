from functools import partial
from importlib import metadata

import pandas as pd

from bbselect.datasets.execution import Shard
from bbselect.fingerprints import code_version, fingerprint
from bbselect.landscape.averaged import mean_features
from bbselect.landscape.features import FEATURE_NAMES
from bbselect.pipelines.engine_check import spot_check_problems
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.pipelines.problem_table import KEY, chunks, families, identities
from bbselect.problems.many_affine import ManyAffine

_PROBLEMS_PER_SHARD = {"compiled": 250, "libraries": 2}
_PACKAGES = {"compiled": ["scipy"], "libraries": ["ioh", "pflacco", "scikit-learn", "scipy"]}


def sample_landscapes(problems: pd.DataFrame, parameters: FeatureParameters) -> dict[str, Shard]:
    is_compiled = parameters.engine == "compiled"
    if is_compiled:
        spot_check_problems(problems)
    releases = [
        found.version
        for package in _PACKAGES[parameters.engine]
        for found in metadata.distributions(name=package)
    ]
    version = [code_version(mean_features.__module__), releases, parameters.model_dump()]
    smallest = parameters.model_copy(update={"points_factor": 50, "repeats": 1, "ic_start": 0})
    return {
        fingerprint(identities(chunk), version): Shard(
            label="features",
            compute=partial(_table, chunk, dimension, parameters),
            cost=dimension * len(chunk),
            warm_up=partial(_table, chunk, dimension, smallest) if is_compiled else None,
        )
        for dimension, _, family in families(problems)
        for chunk in chunks(family, _PROBLEMS_PER_SHARD[parameters.engine])
    }


def collect_features(shards: pd.DataFrame) -> pd.DataFrame:
    return shards.sort_values(KEY, ignore_index=True)


def _table(
    problems: dict[str, ManyAffine], dimension: int, parameters: FeatureParameters
) -> pd.DataFrame:
    values = mean_features(problems.values(), **parameters.model_dump())
    labels = {"dimension": dimension, "problem": list(problems), "engine": parameters.engine}
    return pd.DataFrame(labels).join(pd.DataFrame(values, columns=FEATURE_NAMES))
