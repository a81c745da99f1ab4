"""Train a selector on each instance set, and measure the gap that it closes."""

from bbselect.pipelines.modeling.pipeline import create_pipeline

__all__ = ["create_pipeline"]
