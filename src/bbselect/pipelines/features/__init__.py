"""Compute the landscape features of every problem."""

from bbselect.pipelines.features.pipeline import create_pipeline

__all__ = ["create_pipeline"]
