"""The nodes that compare our landscape features with pflacco's and with the published ones."""

import numpy as np
import pandas as pd

from bbselect.assessment.agreement import feature_errors
from bbselect.formats.published import Published
from bbselect.landscape.ela.features import FEATURE_NAMES
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.validation.parameters import ValidationParameters
from bbselect.problems.table import KEY
from bbselect.workflow.shard import Shard
from bbselect.workflow.table_shards import ela_shards

# How the published features were made. Their BBOB rows used one design five times.
_PUBLISHED_POINTS_FACTOR = 1000
_PUBLISHED_DESIGNS = {"generated": {"seed": 0, "repeats": 5}, "bbob": {"seed": 42, "repeats": 1}}
_PUBLISHED_TOUR_SEED = 100


def sample_on_both_engines(problems: pd.DataFrame, parameters: ValidationParameters) -> list[Shard]:
    """Plan the features of a few problems, both compiled and through pflacco."""
    shuffled = problems.sample(frac=1, random_state=parameters.seed)
    few = shuffled.groupby("dimension").head(parameters.feature_problems)
    settings = {"points_factor": parameters.points_factor, "repeats": 1, "seed": parameters.seed}
    shards: list[Shard] = []
    for engine in ("compiled", "libraries"):
        chosen = FeatureParameters.model_validate(
            {"engine": engine, "y_scaling": "min_max", **settings}
        )
        shards += ela_shards(few, chosen.model_dump())
    return shards


def sample_as_published(problems: pd.DataFrame) -> list[Shard]:
    """Plan the features of the published problems with the published settings."""
    shards: list[Shard] = []
    for (dimension, kind), rows in problems.groupby(["dimension", "kind"]):
        count = _PUBLISHED_POINTS_FACTOR * dimension
        chosen = FeatureParameters(
            engine="compiled",
            points_factor=_PUBLISHED_POINTS_FACTOR,
            y_scaling="flipped",
            ic_start=np.random.RandomState(_PUBLISHED_TOUR_SEED).choice(count),
            **_PUBLISHED_DESIGNS[kind],
        )
        shards += ela_shards(rows, chosen.model_dump())
    return shards


def compare_features(
    both_engines: pd.DataFrame, as_published: pd.DataFrame, published: Published | None
) -> pd.DataFrame:
    """Count the values that agree and find the largest error, for each reference and feature."""
    by_engine = dict(list(both_engines.groupby("engine")))
    tables = [_errors(by_engine["compiled"], by_engine["libraries"], "pflacco, as installed")]
    if published:
        tables.append(_errors(as_published, published.features, "published"))
    return pd.concat(tables, ignore_index=True)


def _errors(ours: pd.DataFrame, theirs: pd.DataFrame, reference: str) -> pd.DataFrame:
    ours, theirs = (table.set_index(KEY)[list(FEATURE_NAMES)] for table in (ours, theirs))
    return feature_errors(ours, theirs, reference)
