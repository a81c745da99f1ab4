import pandas as pd

from bbselect.formats.problem_folder import ProblemDefinitions
from bbselect.pipelines.generation.parameters import GenerationParameters
from bbselect.problems.table import with_bbob_instances


def generate_problems(
    parameters: GenerationParameters, given: ProblemDefinitions | None = None
) -> pd.DataFrame:
    """List the BBOB instances and the mixtures of each dimension."""
    return with_bbob_instances(parameters.mixtures(given), parameters.bbob_instances)
