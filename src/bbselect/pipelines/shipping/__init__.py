"""Pack the outcome of a finished study, to keep it in the repository."""

from bbselect.pipelines.shipping.pipeline import create_pipeline

__all__ = ["create_pipeline"]
