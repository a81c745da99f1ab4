"""Compare selectors and ways to choose instances, on problems that no choice has seen."""

from bbselect.pipelines.selector_study.parameters import SelectorStudyParameters
from bbselect.pipelines.selector_study.pipeline import create_pipeline

__all__ = ["SelectorStudyParameters", "create_pipeline"]
