"""Keeps performance out of the features, whatever the layout of the tables."""

import logging
from itertools import takewhile

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.formats.own_data.layouts import Source, by_problem, matching
from bbselect.formats.own_data.settings import TableLayout
from bbselect.formats.user_tables import find_column, label_column, loose_numbers
from bbselect.selection.leakage import Leak, find_leaks

_log = logging.getLogger(__name__)


def by_name(
    names: list[str], algorithms: list[str], performance: Source, is_shared: bool
) -> dict[str, Leak]:
    """Return the features whose names the performance table has too."""
    others = {
        name.casefold() for name in [*algorithms, *other_result_columns(performance, is_shared)]
    }
    if column := performance.layout.name:
        table = performance.table
        others.update(label_column(table, find_column(table, column)).str.casefold())
    return {
        name: Leak("is in the performance table", is_copy=is_shared and name in algorithms)
        for name in names
        if name.casefold() in others
    }


def by_value(
    features: pd.DataFrame, scores: pd.DataFrame, performance: Source, is_shared: bool
) -> dict[str, Leak]:
    """Compares the features with all that the performance table holds, whether used or not."""
    table, layout = performance.table, performance.layout
    if layout.name:
        others = by_problem(performance, performance.value_columns(), filter_names=False)
    else:
        columns = other_result_columns(performance, is_shared)
        keys = pd.MultiIndex.from_frame(performance.problem_keys())
        others = loose_numbers(table[columns]).set_axis(keys).groupby(level=keys.names).mean()
    # A column of that table that is still among the features is one that the user vouches for.
    known = {name.casefold() for name in [*scores, *features]}
    others = others[[name for name in others if name.casefold() not in known]]
    return find_leaks(features, scores, others.reindex(scores.index))


def other_result_columns(performance: Source, is_shared: bool) -> list[str]:
    """The columns that may hold performance, even if the study does not use them."""
    table, layout = performance.table, performance.layout
    free = performance.free_columns()
    if not is_shared:
        return free
    if layout.name:  # a feature is the same beside each of its problem's results
        by_key = table[free].groupby([key for _, key in performance.problem_keys().items()])
        return [name for name in free if (by_key[name].nunique() > 1).any()]
    return [*performance.value_columns(), *matching(layout.ignore, table, table.columns)]


def unlisted_algorithms(performance: Source, features: list[str]) -> dict[str, Leak]:
    """Find columns of a shared wide table that stand beside the algorithms and look like them."""
    algorithms = performance.value_columns()
    numbers = loose_numbers(performance.table[[*algorithms, *features]])
    quartiles = numbers.where(np.isfinite(numbers)).quantile([0.25, 0.5, 0.75])
    sizes = pd.DataFrame([quartiles.loc[0.5], quartiles.loc[0.75] - quartiles.loc[0.25]])
    alike = {
        name
        for name in features
        if sizes[algorithms].div(sizes[name], axis=0).map(lambda r: 0.5 <= r <= 2).all().any()
    }
    order = [name for name in performance.table if name in numbers]
    positions = [order.index(name) for name in algorithms]
    first, last = min(positions), max(positions)
    found = alike.intersection(order[first:last])
    # Many features lie between 0 and 1, so that scale says nothing of a column at the edge.
    if (numbers[algorithms].abs() > 1).any(axis=None):
        for outwards in (order[last + 1 :], order[:first][::-1]):
            found.update(takewhile(alike.__contains__, outwards))
    if found != alike or 2 * len(found) >= len(features):  # then true features look like that too
        return {}
    reason = "stands beside the algorithms' columns and has their scale"
    return dict.fromkeys(sorted(found), Leak(reason, is_copy=False))


def without(leaks: dict[str, Leak], names: list[str], layout: TableLayout) -> list[str]:
    """Return the features to keep. The user can vouch for one that is no copy by listing it."""
    listed = {name.casefold() for name in layout.columns}
    for name, leak in leaks.items():
        if leak.is_copy and name.casefold() in listed:
            raise InputError(f"{name} cannot be both a feature and performance: it {leak.reason}.")
    leaks = {name: leak for name, leak in leaks.items() if name.casefold() not in listed}
    if doubtful := [name for name, leak in leaks.items() if leak.is_doubtful]:
        raise InputError(
            "\n".join(f"The feature {name} {leaks[name].reason}." for name in doubtful)
            + "\nIf such a column comes from the algorithms' runs, list it under "
            "own_data.features.ignore. If it is known before any run, list it under "
            f'own_data.features.columns, as in ["*", {doubtful[0]}].'
        )
    for name, leak in leaks.items():
        advice = " If it is known before any run, list it under own_data.features.columns."
        _log.warning(
            "%s is not used as a feature: it %s.%s", name, leak.reason, advice * (not leak.is_copy)
        )
    if not (kept := [name for name in names if name not in leaks]):
        raise InputError(f"No feature is left: {listing(names)} give performance away.")
    return kept
