"""Write the study's results in IOHanalyzer's and ASlib's formats."""

from bbselect.pipelines.export.pipeline import create_pipeline

__all__ = ["create_pipeline"]
