"""Train the selectors that `recommend` uses, and try them on the held-out problems."""

from bbselect.pipelines.advice.parameters import AdviceParameters
from bbselect.pipelines.advice.pipeline import create_pipeline

__all__ = ["AdviceParameters", "create_pipeline"]
