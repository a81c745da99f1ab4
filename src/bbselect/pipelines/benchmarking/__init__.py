"""Assess optimizers the COCO way, with and without outliers."""

from bbselect.pipelines.benchmarking.pipeline import create_pipeline

__all__ = ["create_pipeline"]
