"""The black-box features of every problem. Only the runs that use them compute them."""

from functools import partial

import pandas as pd

from bbselect.landscape.invariant.pooled import pooled_feature_table
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.problems.table import families
from bbselect.selection.feature_sources import SMALL_POINTS_FACTOR
from bbselect.workflow.shard import Shard, chunks

_PROBLEMS_PER_SHARD = 250
_PACKAGES = {"compiled": ["scipy"], "libraries": ["ioh", "scipy"]}


def sample_black_box(problems: pd.DataFrame, parameters: FeatureParameters) -> list[Shard]:
    """Two rows a problem, by `sample`: `full` pools the paper's designs, `small` has 50d points."""
    full = parameters.model_dump(include={"engine", "points_factor", "repeats", "seed"})
    samples = {"full": full, "small": full | {"points_factor": SMALL_POINTS_FACTOR, "repeats": 1}}
    is_compiled = parameters.engine == "compiled"
    shards = []
    for dimension, _, family in families(problems):
        for chunk in chunks(family, _PROBLEMS_PER_SHARD):
            job = partial(pooled_feature_table, chunk, samples)
            warm_up = partial(next(iter(chunk.values())), [0.0] * dimension)
            cost, packages = dimension * len(chunk), tuple(_PACKAGES[parameters.engine])
            shards.append(
                Shard("black-box features", job, cost, warm_up if is_compiled else None, packages)
            )
    return shards
