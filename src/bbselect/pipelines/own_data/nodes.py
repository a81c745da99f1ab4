import pandas as pd

from bbselect.errors import InputError
from bbselect.formats.aslib import Scenario
from bbselect.formats.own_data.study_tables import study_tables
from bbselect.pipelines.own_data.parameters import OwnDataParameters


def import_tables(
    features_file: pd.DataFrame | Scenario | None,
    performance_file: pd.DataFrame | Scenario | None,
    parameters: OwnDataParameters,
) -> list[pd.DataFrame]:
    """Return a study's tables: `problems`, `features`, `performance` and two empty runtime ones."""
    if features_file is None:
        raise InputError(
            "own_data needs a table: set features_file, and performance_file if that is another, "
            "in globals.yml or with --params."
        )
    tables = study_tables(features_file, performance_file, parameters)
    return [*tables, pd.DataFrame(), pd.DataFrame()]
