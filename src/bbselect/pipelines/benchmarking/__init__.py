"""Assess optimizers the COCO way, with and without outliers."""

from bbselect.pipelines.benchmarking.parameters import BenchmarkingParameters
from bbselect.pipelines.benchmarking.pipeline import create_pipeline

__all__ = ["BenchmarkingParameters", "create_pipeline"]
