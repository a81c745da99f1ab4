"""Compute the landscape features of every problem."""

from bbselect.pipelines.features.parameters import FeatureParameters
from bbselect.pipelines.features.pipeline import create_pipeline

__all__ = ["FeatureParameters", "create_pipeline"]
