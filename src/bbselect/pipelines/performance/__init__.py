"""Run every optimizer on every problem, and find which complement each other."""

from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.performance.pipeline import create_pipeline

__all__ = ["PerformanceParameters", "create_pipeline"]
