"""Reads the columns of a user's table as numbers or as labels."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from bbselect.errors import InputError, unknown

MISSING = ["", "?", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "none", "null"]
NUMBER = r"[+-]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf|infinity)"
_WHOLE_FLOAT = r"^(-?\d+)[.,]0+$"
_THOUSANDS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"


def find_column(table: pd.DataFrame, name: str) -> str:
    """Return the table's spelling of a column name, which may differ in letter case."""
    if name in table:
        return name
    alike = [column for column in table if column.casefold() == name.casefold()]
    if len(alike) != 1:
        raise unknown(f"column of {table.attrs['source']}:", name, table.columns)
    return alike[0]


def numeric_columns(table: pd.DataFrame, columns: Iterable[str] | None = None) -> pd.DataFrame:
    """Return these columns, or all, as floats. An empty cell is NaN, and other text is refused.

    A decimal comma or point is accepted, unless it might as well separate thousands.
    """
    chosen = table if columns is None else table[list(columns)]
    cells = _text_cells(chosen)

    def refuse(is_wrong: pd.Series, why: str) -> None:
        if is_wrong.any():
            column, row = is_wrong.idxmax()
            value = table.at[row, column]
            raise InputError(f"{place(table, row)}, column {column!r}: {value!r} {why}")

    refuse(cells.notna() & ~cells.str.fullmatch(NUMBER), "is not a plain number.")
    has_comma, has_point = (cells.str.contains(mark, regex=False) for mark in ",.")
    if has_point.sum() < has_comma.sum():
        refuse(has_point, "has a point, but other numbers have a comma. Use one decimal mark.")
    if has_point.any():
        refuse(has_comma, "has a comma, but other numbers have a point. Use one decimal mark.")
    if cells[has_comma].str.fullmatch(_THOUSANDS).all():
        refuse(has_comma, "may hold a decimal comma or thousands. Write it with a decimal point.")
    if has_point.any() and _points_may_separate_thousands(cells, table):
        refuse(
            has_point,
            "may hold a decimal point or thousands. Save the file without thousands separators, "
            "or with commas between the cells if the point is a decimal point.",
        )
    return _with_numbers(chosen, cells)


def loose_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """Return every cell as a float, or NaN if it is not a number.

    Nothing is refused, so use this only to compare columns, and never to read results.
    """
    cells = _text_cells(table)
    return _with_numbers(table, cells.where(cells.str.fullmatch(NUMBER)))


def _text_cells(table: pd.DataFrame) -> pd.Series:
    """Return the cells of the text columns, indexed by column and row. Missing numbers are NaN."""
    text = table.select_dtypes(exclude=["number", "bool"])
    index = pd.MultiIndex.from_product([text.columns, text.index])
    cells = pd.Series(text.to_numpy(object).ravel("F"), index, dtype=object).astype(str)
    cells = cells.str.strip().str.lower().str.replace("\N{MINUS SIGN}", "-")
    return cells.mask(cells.isin(MISSING))


def _with_numbers(table: pd.DataFrame, cells: pd.Series) -> pd.DataFrame:
    """Return the table as floats, taking its text columns from the cleaned `cells`."""
    is_text = table.columns.isin(table.select_dtypes(exclude=["number", "bool"]).columns)
    values = np.empty(table.shape)
    values[:, ~is_text] = table.loc[:, ~is_text].astype(float)
    parsed = cells.str.replace(",", ".").astype(float).to_numpy()
    values[:, is_text] = parsed.reshape(is_text.sum(), len(table)).T
    numbers = pd.DataFrame(values, table.index, table.columns)
    numbers.attrs = table.attrs
    return numbers


def _points_may_separate_thousands(cells: pd.Series, table: pd.DataFrame) -> bool:
    """Tell whether the file may come from a country that writes 31487 as 31.487."""
    separator = table.attrs.get("separator", ",")
    if separator == ",":
        return False
    numbers = _text_cells(table)
    numbers = numbers[numbers.str.fullmatch(NUMBER)]
    if not numbers[numbers.str.contains(".", regex=False)].str.fullmatch(_THOUSANDS).all():
        return False
    # A program that prints three decimals prints them in every cell of a column.
    has_point = cells.dropna().str.contains(".", regex=False).groupby(level=0)
    is_mixed = (has_point.any() & ~has_point.all()).any()
    return bool(separator == ";" or is_mixed or numbers.str.contains(",").any())


def whole_column(table: pd.DataFrame, column: str) -> pd.Series:
    """Return the column as positive integers, and refuse any other cell."""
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
    """Return the column as text, with empty cells missing.

    A label such as 17.0 becomes 17, since programs often save whole numbers as floats.
    """
    labels = table[column].astype(str).str.normalize("NFC").str.replace("\N{NO-BREAK SPACE}", " ")
    labels = labels.str.strip().str.replace(_WHOLE_FLOAT, r"\1", regex=True)
    labels = labels.mask(labels == "")
    if required and labels.isna().any():
        raise InputError(f"{place(table, labels.isna().idxmax())}: column {column!r} is empty.")
    return labels


def place(table: pd.DataFrame, row: Hashable) -> str:
    """Name a row's file and line, for a message."""
    return f"{table.attrs.get('source', 'The table')}, {table.index.name or 'row'} {row}"
