import pandas as pd

from bbselect.formats.problem_folder import ProblemDefinitions
from bbselect.pipelines.generation.parameters import GenerationParameters
from bbselect.problems.table import MA_BBOB, with_bbob_instances
from bbselect.running.suite_table import as_study_rows, with_best_found
from bbselect.workflow.shard import Shard
from bbselect.workflow.suite_shards import search_shards


def list_suites(parameters: GenerationParameters) -> list[Shard]:
    """Plan to list the problems of each suite besides MA-BBOB."""
    return [part.listing for part in parameters.parts]


def search_least_values(listed: pd.DataFrame, parameters: GenerationParameters) -> list[Shard]:
    """Plan a search on each problem whose least value is not known."""
    return search_shards(listed, parameters.parts)


def generate_problems(
    parameters: GenerationParameters,
    given: ProblemDefinitions | None = None,
    listed: pd.DataFrame | None = None,
    searches: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """List the BBOB instances and the mixtures of each dimension, and then the other suites."""
    tables = []
    if parameters.has_mixtures:
        tables.append(with_bbob_instances(parameters.mixtures(given), parameters.bbob_instances))
    if listed is None or searches is None:
        return tables[0]
    others = as_study_rows(with_best_found(listed, searches))
    return pd.concat([*(it.assign(suite=MA_BBOB) for it in tables), others], ignore_index=True)
