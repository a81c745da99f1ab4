"""The whole study from the shipped results. Only solvers that they lack are run."""

from bbselect.pipelines.redraw.pipeline import create_pipeline

__all__ = ["create_pipeline"]
