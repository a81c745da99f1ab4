"""Train a selector on each instance set, and measure the gap that it closes."""

from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.pipelines.modeling.pipeline import create_pipeline

__all__ = ["ModelingParameters", "create_pipeline"]
