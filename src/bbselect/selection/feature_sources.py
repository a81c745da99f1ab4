"""The features that a selector can learn from, by name."""

from typing import Literal

import pandas as pd

from bbselect.problems.table import KEY

Source = Literal["ela", "black_box", "black_box_small", "both"]

SMALL_POINTS_FACTOR = 50  # points per dimension in the sample of `black_box_small`


def feature_table(
    source: Source, ela: pd.DataFrame, black_box: pd.DataFrame | None
) -> pd.DataFrame:
    """Return a source's features with a row per problem. The source `ela` needs no `black_box`."""
    ela = ela.drop(columns="engine", errors="ignore")
    if source == "ela":
        return ela
    assert black_box is not None
    is_chosen = black_box["sample"] == ("small" if source == "black_box_small" else "full")
    table = black_box[is_chosen].drop(columns="sample")
    return table.merge(ela, on=KEY) if source == "both" else table
