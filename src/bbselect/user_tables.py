"""The one reader of tables that users bring: Parquet, or CSV as people and spreadsheets save it.

`read_user_table` finds the header and keeps each cell of a CSV file as text, so that an id such as
007 survives. `numeric_columns` then turns the columns that should be numbers into numbers.
"""

import csv
import io
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import islice
from pathlib import Path

import pandas as pd

from bbselect.errors import InputError, listing, unknown

UNNAMED = "Unnamed: "  # and its position, for a column with an empty header, as in pandas

_SEPARATORS = "\t;,| "  # in order of trust: a comma may be a decimal mark, a space part of a name
_ROWS_TO_JUDGE_BY = 50
_MISSING = ["", "na", "n/a", "#n/a", "nan", "none", "null"]
_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")
_NUMBER = r"[+-]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf|infinity)"
_WHOLE_FLOAT = r"^(-?\d+)[.,]0+$"
_THOUSANDS = r"[+-]?[1-9]\d{0,2},\d{3}"

_Rows = dict[int, list[str]]  # by line number


def read_user_table(path: Path | str) -> pd.DataFrame:
    """The table, indexed by line (or row) number, with the file's name in `attrs["source"]`.

    Blank rows and titles above the header are skipped. Without a header, columns are named from 1.
    """
    path = Path(path)
    if path.suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{path} is a workbook. Save the sheet as CSV UTF-8.")
    try:
        table = _parquet(path) if path.suffix.lower() in (".parquet", ".pq") else _csv(path)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (ValueError, csv.Error) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    if repeated := list(table.columns[table.columns.duplicated()].unique()):
        raise InputError(f"{path} has more than one column named {listing(repeated)}.")
    if table.empty:
        raise InputError(f"{path} has no rows of data.")
    table.attrs["source"] = str(path)
    if str(table.iat[-1, 0]).lower() in _SUMMARIES:
        raise InputError(f"{place(table, table.index[-1])} sums up the other rows. Delete it.")
    return table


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
    cells = cells.mask(cells.isin(_MISSING))

    def refuse(is_wrong: pd.Series, why: str) -> None:
        if is_wrong.any():
            column, row = is_wrong.idxmax()
            value = table.at[row, column]
            raise InputError(f"{place(table, row)}, column {column!r}: {value!r} {why}")

    refuse(cells.notna() & ~cells.str.fullmatch(_NUMBER), "is not a plain number.")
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


def _parquet(path: Path) -> pd.DataFrame:
    table = pd.read_parquet(path)
    table = table.reset_index(drop=not any(table.index.names)).rename(columns=str)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))


def _csv(path: Path) -> pd.DataFrame:
    text = path.read_text(encoding="utf-8-sig")
    separator, width = _layout(text)
    rows = dict(_rows(text, separator))
    start = next((line for line, cells in rows.items() if not _is_title(cells, width)), None)
    if start is None:
        return pd.DataFrame()
    header = rows[start]
    if _is_data(header):
        header = [str(position) for position in range(1, len(header) + 1)]
    else:
        start += 1
    body: _Rows = {}
    for line, cells in rows.items():
        if line >= start:
            if any(cells[len(header) :]) or any(header[len(cells) :]):
                raise ValueError(
                    f"line {line} has {len(cells)} cells, and the header has {len(header)}."
                )
            body[line] = cells[: len(header)] + [""] * (len(header) - len(cells))
    names = [name or f"{UNNAMED}{position}" for position, name in enumerate(header)]
    table = pd.DataFrame(list(body.values()), pd.Index(body, name="line"), names, dtype=str)
    return table.loc[:, [bool(name) or table.iloc[:, i].any() for i, name in enumerate(header)]]


def _rows(text: str, separator: str) -> Iterable[tuple[int, list[str]]]:
    """Those that are not blank, with their line numbers."""
    lines = io.StringIO(text)
    reader = csv.reader(
        map(str.strip, lines) if separator == " " else lines,
        delimiter=separator,
        skipinitialspace=True,
    )
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield reader.line_num, cells


def _layout(text: str) -> tuple[str, int]:
    """The first separator that splits most rows into equally many cells, and how many."""
    for separator in _SEPARATORS:
        rows = [cells for _, cells in islice(_rows(text, separator), _ROWS_TO_JUDGE_BY)]
        for width, count in Counter(map(len, reversed(rows))).most_common(1):
            if width > 1 and 2 * count >= len(rows):
                return separator, width
    return "\t", 1


def _is_title(cells: list[str], width: int) -> bool:
    """A spreadsheet pads a title with empty cells; a header lacks at most the odd name."""
    filled = sum(map(bool, cells))
    return 2 * filled < width or (filled == 1 < width and bool(cells[0]))


def _is_data(cells: list[str]) -> bool:
    """All numbers, but not the 0, 1, 2... or 1, 2, 3... that number the columns."""
    filled = [cell for cell in cells if cell]
    counts = ([str(first + n) for n in range(len(filled))] for first in (0, 1))
    return filled not in counts and pd.Series(filled).str.lower().str.fullmatch(_NUMBER).all()
