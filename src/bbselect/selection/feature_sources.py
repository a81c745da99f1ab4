"""The features that a selector can learn from, by name."""

from collections.abc import Mapping
from typing import Any, Literal

import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.problems.table import KEY
from bbselect.selection.pruning import fill_gaps

Source = Literal["ela", "black_box", "black_box_small", "both"]

SMALL_POINTS_FACTOR = 50  # points per dimension in the sample of `black_box_small`


def black_box_samples(
    settings: Mapping[str, Any], source: Source | None = None
) -> dict[str, dict[str, Any]]:
    """Describe the sample that a source of black-box features needs, or by default both samples.

    `settings` holds the parameters under `features`.
    """
    full = {name: settings[name] for name in ("engine", "points_factor", "repeats", "seed")}
    samples = {"full": full, "small": full | {"points_factor": SMALL_POINTS_FACTOR, "repeats": 1}}
    return {_sample_of(source): samples[_sample_of(source)]} if source else samples


def _sample_of(source: Source) -> str:
    return "small" if source == "black_box_small" else "full"


def feature_table(
    source: Source, ela: pd.DataFrame, black_box: pd.DataFrame | None
) -> pd.DataFrame:
    """Return a source's features with a row per problem. The source `ela` needs no `black_box`."""
    ela = ela.drop(columns="engine", errors="ignore")
    if source == "ela":
        return ela
    assert black_box is not None
    is_chosen = black_box["sample"] == _sample_of(source)
    table = black_box[is_chosen].drop(columns="sample")
    return table.merge(ela, on=KEY) if source == "both" else table


def with_own_features(table: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """Add a column for each of the user's features. `own` has a row per problem and feature.

    Gaps are filled as in an imported table, or one plateau would make a selector drop the feature.
    """
    is_repeated = own.duplicated([*KEY, "feature"]) | own["feature"].isin(table.columns)
    if is_repeated.any():
        raise InputError(
            f"Two features are named {listing(own['feature'][is_repeated].unique())}. "
            "Give your function another name."
        )
    columns = own_columns(own)
    return table.join(fill_gaps(columns, columns.index.to_frame()["dimension"]), on=KEY)


def own_columns(own: pd.DataFrame) -> pd.DataFrame:
    return own.pivot(index=KEY, columns="feature", values="value")
