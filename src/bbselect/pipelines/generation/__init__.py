"""Generate the problems, or read them from a folder."""

from bbselect.pipelines.generation.parameters import GenerationParameters, MixtureParameters
from bbselect.pipelines.generation.pipeline import create_pipeline

__all__ = ["GenerationParameters", "MixtureParameters", "create_pipeline"]
