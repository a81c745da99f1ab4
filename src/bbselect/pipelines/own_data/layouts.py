"""From a table in the user's layout to one with a row a problem."""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.pipelines.own_data.parameters import TableLayout
from bbselect.pipelines.problem_table import KEY, NO_DIMENSION
from bbselect.user_tables import (
    UNNAMED,
    find_column,
    label_column,
    numeric_columns,
    place,
    whole_column,
)

_FIELD = re.compile(r"\{([^{}]+)\}")
_RESERVED = [*KEY, "engine"]


def problem_keys(table: pd.DataFrame, layout: TableLayout) -> pd.DataFrame:
    """The dimension and the problem of each row."""
    ids = pd.Series(None, table.index, dtype=str)
    for template in layout.id:
        ids = ids.fillna(_filled(template, table))
    if ids.isna().any():
        raise InputError(
            f"{place(table, ids.isna().idxmax())} has no id: a cell is empty in "
            f"{' and in '.join(layout.id)}."
        )
    dimensions = NO_DIMENSION
    if layout.dimension:
        dimensions = whole_column(table, find_column(table, layout.dimension))
    return pd.DataFrame({"dimension": dimensions, "problem": ids})


def value_columns(table: pd.DataFrame, layout: TableLayout, taken: Collection[str]) -> list[str]:
    """The columns that hold the numbers. No pattern matches a key, or a column that is `taken`."""
    if layout.value:
        return [find_column(table, layout.value)]
    keys = key_columns(table, layout)
    free = [name for name in table if name not in {*keys, *taken} and not name.startswith(UNNAMED)]
    ignored = _matching(layout.ignore, table, table.columns)
    chosen = [name for name in _matching(layout.columns, table, free) if name not in ignored]
    if not chosen:
        raise InputError(f"No column of {table.attrs['source']} is left to read numbers from.")
    return chosen


def key_columns(table: pd.DataFrame, layout: TableLayout) -> list[str]:
    """The columns that say what a row is about."""
    in_ids = [name for template in layout.id for name in _parts(template, table)[1::2]]
    names = filter(None, [*in_ids, layout.dimension, layout.run, layout.name])
    return list(dict.fromkeys(find_column(table, name) for name in names))


def by_problem(table: pd.DataFrame, layout: TableLayout, columns: list[str]) -> pd.DataFrame:
    """A column a feature or algorithm, indexed by `KEY`, and averaged over any runs."""
    keys = problem_keys(table, layout)
    for part, column in (("name", layout.name), ("run", layout.run)):
        if column:
            keys[part] = label_column(table, find_column(table, column), required=True)
    _check_distinct(keys, table)
    try:
        numbers = numeric_columns(table, columns)
    except InputError as error:
        hint = "" if layout.name else " If the column holds no data, list it under `ignore`."
        raise InputError(f"{error}{hint}") from None
    numbers.index = pd.MultiIndex.from_frame(keys)
    if layout.run:
        numbers = numbers.groupby(list(keys.columns.drop("run"))).mean(skipna=False)
    if layout.name:
        numbers = numbers.iloc[:, 0].unstack("name").rename_axis(columns=None)
    if len(alike := numbers.columns[numbers.columns.str.casefold().duplicated(keep=False)]):
        raise InputError(f"{table.attrs['source']}: {listing(alike)} differ only in letter case.")
    if reserved := list(numbers.columns.intersection(_RESERVED)):
        raise InputError(
            f"{table.attrs['source']}: no feature or algorithm can be named {listing(reserved)}. "
            "Rename it, or list it under `ignore`."
        )
    # So that results do not depend on the order of rows and columns.
    return numbers.sort_index().sort_index(axis=1)


def named(keys: Iterable[tuple[int, str]]) -> str:
    """Problems, for a message."""
    return listing(name if d == NO_DIMENSION else f"{name} ({d}d)" for d, name in keys)


def _parts(template: str, table: pd.DataFrame) -> list[str]:
    """Fixed text and column names in turn. Without braces, all of it is a column's name."""
    is_column = template in table or not _FIELD.search(template)
    return ["", template, ""] if is_column else _FIELD.split(template)


def _filled(template: str, table: pd.DataFrame) -> pd.Series:
    """Missing in the rows where one of its cells is empty."""
    text = pd.Series("", table.index)
    for position, part in enumerate(_parts(template, table)):
        text += label_column(table, find_column(table, part)) if position % 2 else part
    return text


def _matching(patterns: list[str], table: pd.DataFrame, among: Iterable[str]) -> list[str]:
    found: list[str] = []
    for pattern in patterns:
        fitting = [name for name in among if fnmatchcase(name.casefold(), pattern.casefold())]
        found += fitting if fitting and pattern not in table else [find_column(table, pattern)]
    return list(dict.fromkeys(found))


def _check_distinct(keys: pd.DataFrame, table: pd.DataFrame) -> None:
    repeated = keys[keys.duplicated(keep=False)]
    if len(repeated):
        rows = repeated.index[repeated.eq(repeated.iloc[0]).all(axis=1)]
        problems = repeated[KEY].drop_duplicates().itertuples(index=False)
        raise InputError(
            f"{table.attrs['source']} has duplicate ids: {named(problems)}. The first is in "
            f"{table.index.name}s {listing(rows)}. If a column tells such rows apart, name it "
            "under `id`, `dimension`, `name` or `run`."
        )
