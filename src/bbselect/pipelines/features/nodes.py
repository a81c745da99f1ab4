from functools import partial

import pandas as pd

from bbselect.landscape.ela.averaged import mean_feature_table
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.problems.spot_check import spot_check_problems
from bbselect.problems.table import KEY, families
from bbselect.workflow.shard import Shard, chunks

_PROBLEMS_PER_SHARD = {"compiled": 250, "libraries": 2}
_PACKAGES = {"compiled": ["scipy"], "libraries": ["ioh", "pflacco", "scikit-learn", "scipy"]}


def sample_landscapes(problems: pd.DataFrame, parameters: FeatureParameters) -> list[Shard]:
    is_compiled = parameters.engine == "compiled"
    if is_compiled:
        spot_check_problems(problems)
    shards = []
    for dimension, _, family in families(problems):
        for chunk in chunks(family, _PROBLEMS_PER_SHARD[parameters.engine]):
            job = partial(mean_feature_table, chunk, **parameters.model_dump())
            warm_up = partial(job, points_factor=50, repeats=1, ic_start=0) if is_compiled else None
            packages = tuple(_PACKAGES[parameters.engine])
            shards.append(Shard("features", job, dimension * len(chunk), warm_up, packages))
    return shards


def collect_features(shards: pd.DataFrame) -> pd.DataFrame:
    return shards.sort_values(KEY, ignore_index=True)
