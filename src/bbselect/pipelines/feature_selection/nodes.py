import pandas as pd

from bbselect.errors import InputError
from bbselect.pipelines.feature_selection.parameters import FeatureSelectionParameters
from bbselect.problems.table import KEY
from bbselect.selection.pruning import audit_features, min_max, with_gaps_filled


def prune_features(features: pd.DataFrame, parameters: FeatureSelectionParameters) -> pd.DataFrame:
    """Decide which features to keep, on the problems of all dimensions together."""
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
    """Scale the kept features to [0, 1] within each dimension."""
    kept = audit.loc[audit["status"] == "kept", "feature"].tolist()
    groups = with_gaps_filled(features).groupby("dimension")
    return features[KEY].join(groups[kept].transform(min_max))
