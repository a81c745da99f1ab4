"""Keep the features that are always finite and not redundant, and normalise them."""

from bbselect.pipelines.feature_selection.parameters import FeatureSelectionParameters
from bbselect.pipelines.feature_selection.pipeline import create_pipeline

__all__ = ["FeatureSelectionParameters", "create_pipeline"]
