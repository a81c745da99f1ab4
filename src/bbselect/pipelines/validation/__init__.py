"""Prove that the compiled engine gives the answers of the libraries."""

from bbselect.pipelines.validation.pipeline import create_pipeline

__all__ = ["create_pipeline"]
