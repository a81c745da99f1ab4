"""From an ASlib scenario to tables with a row a problem."""

import pandas as pd

from bbselect.errors import InputError
from bbselect.formats.aslib import Scenario
from bbselect.pipelines.own_data.layouts import RESERVED, chosen_columns
from bbselect.pipelines.own_data.parameters import OwnDataParameters, TableLayout
from bbselect.problems.table import KEY, NO_DIMENSION

_UNNAMED_MEASURE = "performance"  # the default of own_data.measure


def scenario_tables(
    scenario: Scenario, parameters: OwnDataParameters
) -> tuple[pd.DataFrame, pd.DataFrame, OwnDataParameters]:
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

    def keyed(table: pd.DataFrame, layout: TableLayout) -> pd.DataFrame:
        table.attrs["source"] = str(scenario.folder)
        table = table[chosen_columns(table, layout, table.columns)]
        table = table.rename(columns={name: f"{name}_" for name in RESERVED})
        table.index = pd.MultiIndex.from_product([[NO_DIMENSION], table.index], names=KEY)
        return table.rename_axis(columns=None).sort_index().sort_index(axis=1)

    scores = keyed(results.scores, parameters.performance)
    features = keyed(scenario.features(), parameters.features)
    # An instance whose features could not be computed may have no row at all.
    features = features.reindex(features.index.union(scores.index))
    described = parameters.model_copy(update={"measure": results.measure, "better": better})
    return features, scores, described
