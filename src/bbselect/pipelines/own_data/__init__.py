"""The selection study on the user's own tables of features and performance."""

from bbselect.pipelines.own_data.pipeline import create_pipeline

__all__ = ["create_pipeline"]
