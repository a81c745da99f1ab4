"""Redo the study from the shipped results, and run only the optimizers that they lack."""

from bbselect.pipelines.redraw.pipeline import create_pipeline

__all__ = ["create_pipeline"]
