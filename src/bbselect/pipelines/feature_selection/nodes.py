import pandas as pd

from bbselect.errors import InputError
from bbselect.pipelines.feature_selection.parameters import FeatureSelectionParameters
from bbselect.pipelines.problem_table import KEY
from bbselect.selection.pruning import audit_features, min_max


def prune_features(features: pd.DataFrame, parameters: FeatureSelectionParameters) -> pd.DataFrame:
    """Judge each feature on the problems of all dimensions together."""
    audit = audit_features(
        features.drop(columns=[*KEY, "engine"]),
        parameters.correlation_threshold,
        parameters.absolute_correlation,
        parameters.drop_constant,
        features["dimension"],
    )
    if not (audit["status"] == "kept").any():
        raise InputError("No feature is left: each is constant, or not finite on some problem.")
    return audit


def normalise_features(features: pd.DataFrame, audit: pd.DataFrame) -> pd.DataFrame:
    """The kept features, scaled to [0, 1] within each dimension."""
    kept = audit.loc[audit["status"] == "kept", "feature"].tolist()
    return features[KEY].join(features.groupby("dimension")[kept].transform(min_max))
