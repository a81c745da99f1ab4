"""Turns an ASlib scenario into tables with a row for each problem."""

import pandas as pd

from bbselect.errors import InputError
from bbselect.formats.aslib import Scenario
from bbselect.formats.own_data import leaks
from bbselect.formats.own_data.layouts import RESERVED, chosen_columns
from bbselect.formats.own_data.performance_checks import refuse_failure_codes
from bbselect.formats.own_data.settings import ImportSettings, TableLayout
from bbselect.problems.table import KEY, NO_DIMENSION
from bbselect.selection.leakage import find_leaks

_UNNAMED_MEASURE = "performance"  # the default of own_data.measure


def scenario_tables(
    scenario: Scenario, parameters: ImportSettings
) -> tuple[pd.DataFrame, pd.DataFrame, ImportSettings]:
    """The features, the scores, and the parameters with the scenario's measure and direction."""
    if parameters.kind or parameters.bbob_function:
        raise InputError("An ASlib scenario has no column for own_data.kind or bbob_function.")
    is_named = parameters.measure != _UNNAMED_MEASURE
    results = scenario.results(parameters.measure if is_named else None)
    better = "higher" if results.maximize else "lower"
    if parameters.better not in (None, better):
        raise InputError(
            f"own_data.better is {parameters.better}, but {scenario.folder} says that {better} "
            f"{results.measure} is better. Unset own_data.better."
        )

    parameters = parameters.model_copy(update={"measure": results.measure, "better": better})

    def chosen(table: pd.DataFrame, layout: TableLayout) -> pd.DataFrame:
        table.attrs["source"] = str(scenario.folder)
        return table[chosen_columns(table, layout, table.columns)]

    scores = chosen(results.scores, parameters.performance)
    refuse_failure_codes(scores, parameters)
    features = chosen(scenario.features(), parameters.features)
    # An instance whose features could not be computed may have no row at all.
    features = features.reindex(features.index.union(scores.index))
    unused = results.scores.drop(columns=scores.columns)
    found = find_leaks(features.loc[scores.index], scores, unused)
    features = features[leaks.without(found, list(features), parameters.features)]
    return _keyed(features), _keyed(scores), parameters


def _keyed(table: pd.DataFrame) -> pd.DataFrame:
    table = table.rename(columns={name: f"{name}_" for name in RESERVED})
    table.index = pd.MultiIndex.from_product([[NO_DIMENSION], table.index], names=KEY)
    return table.rename_axis(columns=None).sort_index().sort_index(axis=1)
