"""Prove that the compiled engine gives the answers of the libraries."""

from bbselect.pipelines.validation.parameters import ValidationParameters
from bbselect.pipelines.validation.pipeline import create_pipeline

__all__ = ["ValidationParameters", "create_pipeline"]
