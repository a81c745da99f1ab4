"""The paper's figures and table, and a page that states this run's findings."""

from bbselect.pipelines.reporting.pipeline import create_pipeline

__all__ = ["create_pipeline"]
