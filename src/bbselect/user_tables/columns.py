"""Reads the columns of a user's table as numbers or as labels."""

from collections.abc import Hashable, Iterable

import pandas as pd

from bbselect.errors import InputError, unknown

MISSING = ["", "?", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "none", "null"]
NUMBER = r"[+-]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf|infinity)"
_WHOLE_FLOAT = r"^(-?\d+)[.,]0+$"
_THOUSANDS = r"[+-]?[1-9]\d{0,2},\d{3}"


def find_column(table: pd.DataFrame, name: str) -> str:
    """The column of that name, whatever its letter case."""
    if name in table:
        return name
    alike = [column for column in table if column.casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown(f"column of {table.attrs['source']}:", name, table.columns)
    return alike[0]


def numeric_columns(table: pd.DataFrame, columns: Iterable[str] | None = None) -> pd.DataFrame:
    """These columns (by default all) as floats. An empty cell is NaN; other text is refused.

    A decimal comma is accepted, unless it might as well separate thousands.
    """
    table = table if columns is None else table[list(columns)]
    text = table.select_dtypes(exclude=["number", "bool"])
    if text.empty:
        return table.astype(float)
    cells = pd.concat({name: column.astype(str) for name, column in text.items()})
    cells = cells.str.strip().str.lower().str.replace("\N{MINUS SIGN}", "-")
    cells = cells.mask(cells.isin(MISSING))

    def refuse(is_wrong: pd.Series, why: str) -> None:
        if is_wrong.any():
            column, row = is_wrong.idxmax()
            value = table.at[row, column]
            raise InputError(f"{place(table, row)}, column {column!r}: {value!r} {why}")

    refuse(cells.notna() & ~cells.str.fullmatch(NUMBER), "is not a plain number.")
    has_comma, has_point = (cells.str.contains(mark, regex=False) for mark in ",.")
    if has_point.any():
        refuse(has_comma, "has a comma, but other numbers have a point. Use one decimal mark.")
    if cells[has_comma].str.fullmatch(_THOUSANDS).all():
        refuse(has_comma, "may hold a decimal comma or thousands. Write it with a decimal point.")
    numbers = cells.str.replace(",", ".").astype(float).to_numpy().reshape(text.shape[::-1])
    table = table.copy()
    table[text.columns] = numbers.T
    return table.astype(float)


def whole_column(table: pd.DataFrame, column: str) -> pd.Series:
    """The column as positive integers."""
    numbers = numeric_columns(table, [column])[column]
    is_whole = numbers.between(1, 2**31) & (numbers % 1 == 0)
    if not is_whole.all():
        row = is_whole.idxmin()
        raise InputError(
            f"{place(table, row)}, column {column!r}: {str(table.at[row, column])!r} is not a "
            "whole number above 0."
        )
    return numbers.astype(int)


def label_column(table: pd.DataFrame, column: str, required: bool = False) -> pd.Series:
    """The column as text, missing where it is empty. 17.0 reads 17, as it was before a float."""
    labels = table[column].astype(str).str.normalize("NFC").str.replace("\N{NO-BREAK SPACE}", " ")
    labels = labels.str.strip().str.replace(_WHOLE_FLOAT, r"\1", regex=True)
    labels = labels.mask(labels == "")
    if required and labels.isna().any():
        raise InputError(f"{place(table, labels.isna().idxmax())}: column {column!r} is empty.")
    return labels


def place(table: pd.DataFrame, row: Hashable) -> str:
    """Where a row stands in its file, for a message."""
    return f"{table.attrs.get('source', 'The table')}, {table.index.name or 'row'} {row}"
