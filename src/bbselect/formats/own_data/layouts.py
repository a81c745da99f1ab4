"""Turns a table in the user's layout into one with a row for each problem."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.formats.own_data.settings import TableLayout
from bbselect.formats.user_tables import (
    UNNAMED,
    find_column,
    find_summaries,
    label_column,
    loose_numbers,
    numeric_columns,
    place,
    whole_column,
)
from bbselect.problems.table import KEY, NO_DIMENSION, named

_FIELD = re.compile(r"\{([^{}]+)\}")
RESERVED = [*KEY, "engine"]


@dataclass(frozen=True)
class Source:
    """A user's table, and how to read it."""

    table: pd.DataFrame
    layout: TableLayout
    traits: list[str]  # columns that label the problems, which the table may or may not have

    def problem_keys(self) -> pd.DataFrame:
        """The dimension and the problem of each row."""
        table, layout = self.table, self.layout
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

    def key_columns(self) -> list[str]:
        """The columns that say what a row is about."""
        table, layout = self.table, self.layout
        in_ids = [name for template in layout.id for name in _parts(template, table)[1::2]]
        names = filter(None, [*in_ids, layout.dimension, layout.run, layout.name])
        return list(dict.fromkeys(find_column(table, name) for name in names))

    def free_columns(self) -> list[str]:
        """The columns that have a header and are neither a key nor a trait."""
        taken = {name.casefold() for name in [*self.key_columns(), *self.traits]}
        return [
            name
            for name in self.table
            if name.casefold() not in taken and not name.startswith(UNNAMED)
        ]

    def value_columns(self, taken: Collection[str] = ()) -> list[str]:
        """The columns that hold the numbers. No pattern matches one that is `taken`."""
        if self.layout.value:
            return [find_column(self.table, self.layout.value)]
        free = [name for name in self.free_columns() if name not in taken]
        return chosen_columns(self.table, self.layout, free)


def chosen_columns(table: pd.DataFrame, layout: TableLayout, among: Iterable[str]) -> list[str]:
    """Return the columns that the layout lists under `columns` and not under `ignore`."""
    ignored = matching(layout.ignore, table, table.columns)
    chosen = [name for name in matching(layout.columns, table, among) if name not in ignored]
    if not chosen:
        raise InputError(f"No column of {table.attrs['source']} is left to read numbers from.")
    return chosen


def by_problem(source: Source, columns: list[str], filter_names: bool = True) -> pd.DataFrame:
    """Return a column for each feature or algorithm, indexed by `KEY` and averaged over runs.

    In a long table, `columns` and `ignore` choose among the names, unless `filter_names` is false.
    """
    table, layout = source.table, source.layout
    keys = source.problem_keys()
    for part, column in (("name", layout.name), ("run", layout.run)):
        if column:
            keys[part] = label_column(table, find_column(table, column), required=True)
    _check_distinct(keys, table)
    try:
        numbers = numeric_columns(table, columns)
    except InputError as error:
        is_text = not layout.name and loose_numbers(table[columns]).isna().all().any()
        hint = " If the column holds no data, list it under `ignore`." if is_text else ""
        raise InputError(f"{error}{hint}") from None
    numbers.index = pd.MultiIndex.from_frame(keys)
    if layout.run:
        numbers = numbers.groupby(list(keys.columns.drop("run"))).mean(skipna=False)
    if layout.name:
        numbers = numbers.iloc[:, 0].unstack("name").rename_axis(columns=None)
        if not filter_names:
            return numbers
        numbers = numbers[_chosen_names(numbers.columns, source)]
    _check_names(numbers.columns, table)
    _refuse_summary(numbers, table)
    # Sorting keeps the results independent of the order of rows and columns.
    return numbers.sort_index().sort_index(axis=1)


def _chosen_names(names: pd.Index, source: Source) -> list[str]:
    """A pattern may also fit a column of the long table itself, and then changes nothing."""
    both = pd.DataFrame(columns=names.union(source.table.columns))
    both.attrs = source.table.attrs
    chosen = chosen_columns(both, source.layout, both.columns)
    return [name for name in chosen if name in names] or list(names)


def _check_names(names: pd.Index, table: pd.DataFrame) -> None:
    if len(alike := names[names.str.casefold().duplicated(keep=False)]):
        raise InputError(f"{table.attrs['source']}: {listing(alike)} differ only in letter case.")
    if reserved := list(names.intersection(RESERVED)):
        raise InputError(
            f"{table.attrs['source']}: no feature or algorithm can be named {listing(reserved)}. "
            "Rename it, or list it under `ignore`."
        )


def _refuse_summary(numbers: pd.DataFrame, table: pd.DataFrame) -> None:
    """Check again now that each problem is one row, since a long table hides its summaries."""
    for dimension, rows in numbers.groupby("dimension"):
        rows = rows.droplevel("dimension")
        for problem, statistic in find_summaries(rows, rows.index.to_series()).items():
            raise InputError(
                f"{table.attrs['source']}: {named([(dimension, str(problem))])} sums up the other "
                f"problems: it holds their {statistic}. Delete it, and any other summary."
            )


def _parts(template: str, table: pd.DataFrame) -> list[str]:
    """Split a template into fixed text and column names, in turn. Without braces it is a name."""
    is_column = template in table or not _FIELD.search(template)
    return ["", template, ""] if is_column else _FIELD.split(template)


def _filled(template: str, table: pd.DataFrame) -> pd.Series:
    """Fill in the template for each row. The id is missing where one of its cells is empty."""
    text = pd.Series("", table.index)
    for position, part in enumerate(_parts(template, table)):
        text += label_column(table, find_column(table, part)) if position % 2 else part
    return text


def matching(patterns: list[str], table: pd.DataFrame, among: Iterable[str]) -> list[str]:
    """Return the columns `among` these that fit a pattern, and any column that is named in full."""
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
