"""The black-box features of every problem. Only the runs that use them compute them."""

from functools import partial
from importlib import metadata
from typing import Any

import pandas as pd

from bbselect.datasets.execution import Shard
from bbselect.fingerprints import code_version, fingerprint
from bbselect.landscape.black_box_pooled import pooled_features
from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.pipelines.problem_table import chunks, families, identities
from bbselect.problems.many_affine import ManyAffine

SMALL_POINTS_FACTOR = 50

_PROBLEMS_PER_SHARD = 250
_PACKAGES = {"compiled": ["scipy"], "libraries": ["ioh", "scipy"]}


def sample_black_box(problems: pd.DataFrame, parameters: FeatureParameters) -> dict[str, Shard]:
    """Two rows a problem, by `sample`: `full` pools the paper's designs, `small` has 50d points."""
    full = parameters.model_dump(include={"engine", "points_factor", "repeats", "seed"})
    samples = {"full": full, "small": full | {"points_factor": SMALL_POINTS_FACTOR, "repeats": 1}}
    releases = list(map(metadata.version, _PACKAGES[parameters.engine]))
    version = [code_version(pooled_features.__module__), releases, samples]
    is_compiled = parameters.engine == "compiled"
    return {
        fingerprint(identities(chunk), version): Shard(
            label="black-box features",
            compute=partial(_table, chunk, dimension, samples),
            cost=dimension * len(chunk),
            warm_up=partial(next(iter(chunk.values())), [0.0] * dimension) if is_compiled else None,
        )
        for dimension, _, family in families(problems)
        for chunk in chunks(family, _PROBLEMS_PER_SHARD)
    }


def _table(
    problems: dict[str, ManyAffine], dimension: int, samples: dict[str, dict[str, Any]]
) -> pd.DataFrame:
    tables = []
    for sample, settings in samples.items():
        labels = {"dimension": dimension, "problem": list(problems), "sample": sample}
        tables.append(pd.DataFrame(labels).join(pooled_features(problems.values(), **settings)))
    return pd.concat(tables, ignore_index=True)
