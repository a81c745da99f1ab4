import pandas as pd

from bbselect.errors import InputError
from bbselect.pipelines.feature_selection.parameters import FeatureSelectionParameters
from bbselect.problems.table import IMPORTED, KEY
from bbselect.selection.pruning import audit_features, fill_gaps, min_max


def with_gaps_filled(features: pd.DataFrame) -> pd.DataFrame:
    """Only imported features are filled in: the paper drops one that is ever undefined."""
    if "engine" not in features or (features["engine"] != IMPORTED).any():
        return features
    values = features.drop(columns=[*KEY, "engine"])
    filled = fill_gaps(values, features["dimension"])
    return pd.concat([features[KEY], filled, features["engine"]], axis=1)


def prune_features(features: pd.DataFrame, parameters: FeatureSelectionParameters) -> pd.DataFrame:
    """Judge each feature on the problems of all dimensions together."""
    audit = audit_features(
        with_gaps_filled(features).drop(columns=[*KEY, "engine"]),
        parameters.correlation_threshold,
        parameters.absolute_correlation,
        parameters.drop_constant,
        features["dimension"],
    )
    is_kept = audit["status"] == "kept"
    gaps = audit["feature"].map(features.isna().sum())
    audit.loc[is_kept & (gaps > 0), "reason"] = gaps.map(
        lambda count: f"missing on {count} of {len(features)} problems, which take the median"
    )
    if not is_kept.any():
        raise InputError("No feature is left: each is constant, or not finite on some problem.")
    return audit


def normalise_features(features: pd.DataFrame, audit: pd.DataFrame) -> pd.DataFrame:
    """The kept features, scaled to [0, 1] within each dimension."""
    kept = audit.loc[audit["status"] == "kept", "feature"].tolist()
    groups = with_gaps_filled(features).groupby("dimension")
    return features[KEY].join(groups[kept].transform(min_max))
