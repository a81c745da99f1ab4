import pandas as pd

from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.problems.table import KEY
from bbselect.selection.pruning import with_gaps_of_suites_filled
from bbselect.workflow.shard import Shard
from bbselect.workflow.table_shards import ela_shards


def sample_landscapes(problems: pd.DataFrame, parameters: FeatureParameters) -> list[Shard]:
    """Plan the landscape features of every problem."""
    return ela_shards(problems, parameters.model_dump())


def collect_features(shards: pd.DataFrame, problems: pd.DataFrame | None = None) -> pd.DataFrame:
    """Put the rows of all shards in one table, in the order of the problems.

    `problems` is given if the study has other suites than MA-BBOB.
    """
    features = shards.sort_values(KEY, ignore_index=True)
    return features if problems is None else with_gaps_of_suites_filled(features, problems)
