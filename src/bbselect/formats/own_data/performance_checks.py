"""Refuses numbers in a performance table that are not an algorithm's results."""

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.formats.own_data.layouts import Source
from bbselect.formats.own_data.settings import ImportSettings
from bbselect.formats.user_tables import (
    find_column,
    find_summaries,
    is_row_number,
    label_column,
    numeric_columns,
)

_MOST_FAILURE_CODES = 3


def check_performance(
    scores: pd.DataFrame, performance: Source, parameters: ImportSettings
) -> None:
    """Check the table's own cells, since `scores` is sorted and averaged over the runs."""
    table, layout = performance.table, performance.layout
    cells = numeric_columns(table, performance.value_columns())
    if layout.name:
        names = label_column(table, find_column(table, layout.name))
        cells = cells[names.isin(scores.columns)]
        in_file_order, found = scores[names[cells.index].unique()], {}
    else:
        in_file_order = scores[cells.columns]
        found = {name: "numbers the rows" for name in cells if is_row_number(cells[name])}
    results = in_file_order.drop(columns=list(found)).T
    for name, statistic in find_summaries(results, results.index.to_series()).items():
        found[str(name)] = f"is the {statistic} of other columns"
    listed = {name.casefold() for name in layout.columns}
    if facts := [f"{name} {fact}" for name, fact in found.items() if name.casefold() not in listed]:
        raise InputError(
            f"{table.attrs['source']}: {listing(facts)}. List what is no algorithm under "
            "own_data.performance.ignore, or name the algorithms under `columns`."
        )
    refuse_failure_codes(cells, parameters)


def refuse_failure_codes(results: pd.DataFrame, parameters: ImportSettings) -> None:
    """Ask about a code such as -1 among positive results, which would make failed runs the best."""
    if parameters.better != "lower" or parameters.allow_negative:
        return
    values = results.to_numpy(float)
    negative, counts = np.unique(values[values < 0], return_counts=True)
    codes = negative[(negative % 1 == 0) | (counts > 1)]
    if len(codes) and len(negative) <= _MOST_FAILURE_CODES < len(np.unique(values[values > 0])):
        columns = results.columns[results.isin(codes).any()]
        raise InputError(
            f"{results.attrs['source']} has {listing(f'{code:g}' for code in codes)} in "
            f"{listing(columns)}, among results that are otherwise positive. If that marks a "
            "failed run, which would count as the best, replace it with a penalty. If it is a "
            "real result, set own_data.allow_negative to true."
        )
