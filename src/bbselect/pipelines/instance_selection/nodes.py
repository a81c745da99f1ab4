import pandas as pd

from bbselect.pipelines.instance_selection.parameters import InstanceSelectionParameters
from bbselect.problems.table import KEY
from bbselect.selection.instances import SET_KEY, mean_pairwise_distance


def choose_instances(
    problems: pd.DataFrame,
    features: pd.DataFrame,
    parameters: InstanceSelectionParameters,
    performance: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Draw every instance set, and return a row for each member of each set."""
    return parameters.design.draw(problems, features, performance)


def measure_diversity(instance_sets: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    """Compute the mean Manhattan distance between two members of each set."""
    points = features.set_index(KEY)
    rows = [
        (*label, mean_pairwise_distance(points.loc[label[0]].loc[members["problem"]].to_numpy()))
        for label, members in instance_sets.groupby(SET_KEY)
    ]
    return pd.DataFrame(rows, columns=[*SET_KEY, "mean_distance"])
