"""Finds the separator and the header of a text table, and splits it into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import pandas as pd

from bbselect.formats.user_tables.columns import MISSING, NUMBER

UNNAMED = "Unnamed: "  # As in pandas, a column without a header gets this and its position.

# They are tried in this order, since a comma may be a decimal mark and a space part of a name.
_SEPARATORS = "\t;,| "
_ROWS_TO_JUDGE_BY = 50
_COMMENT = re.compile(r"^#(?: (.*))?$", re.MULTILINE)  # as numpy.savetxt writes them


def read_delimited(path: Path) -> pd.DataFrame:
    """Return the cells as text, indexed by line number. A ragged row raises a ValueError."""
    whole_text = path.read_text(encoding="utf-8-sig")
    text = _COMMENT.sub("", whole_text)
    separator, width = _layout(text)
    rows = dict(_rows(text, separator))
    start = next((line for line, cells in rows.items() if not _is_title(cells, width)), None)
    if start is None:
        return pd.DataFrame()
    first = rows[start]
    above = "\n".join(whole_text.split("\n", start)[: start - 1])
    header = _header_in_comment(above, first)
    if header is None and _is_data(first):
        header = [str(position) for position in range(1, len(first) + 1)]
    elif header is None:
        header, start = first, start + 1
    # Below a header, "# 1" may be a row's id. A comment does not have the cells of a row.
    for line, cells in _rows(whole_text, separator) if "#" in whole_text else []:
        if line not in rows and len(cells) == len(header) > 1 and _is_labelled_row(cells):
            rows[line] = cells
    body = {}
    for line, cells in sorted(rows.items()):
        if line >= start:
            if any(cells[len(header) :]) or any(header[len(cells) :]):
                raise ValueError(
                    f"line {line} has {len(cells)} cells, and the header has {len(header)}."
                )
            body[line] = cells[: len(header)] + [""] * (len(header) - len(cells))
    names = [name or f"{UNNAMED}{position}" for position, name in enumerate(header)]
    table = pd.DataFrame(list(body.values()), pd.Index(body, name="line"), names, dtype=str)
    table.attrs["separator"] = separator
    return table.loc[:, [bool(name) or table.iloc[:, i].any() for i, name in enumerate(header)]]


def _rows(text: str, separator: str) -> Iterable[tuple[int, list[str]]]:
    """Yield the rows that are not blank, with their line numbers."""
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
    """Return the first separator that splits most rows equally, and the number of cells."""
    for separator in _SEPARATORS:
        rows = [cells for _, cells in islice(_rows(text, separator), _ROWS_TO_JUDGE_BY)]
        for width, count in Counter(map(len, reversed(rows))).most_common(1):
            if width > 1 and 2 * count >= len(rows):
                return separator, width
    return "\t", 1


def _is_title(cells: list[str], width: int) -> bool:
    """Tell whether a row is a title above the table.

    A spreadsheet pads a title with empty cells, while a header leaves few cells empty.
    """
    if len(cells) == width and _is_data(cells) and any(map(_is_fraction, cells)):
        return False
    filled = sum(map(bool, cells))
    return 2 * filled < width or (filled == 1 < width and bool(cells[0]))


def _header_in_comment(above: str, first: list[str]) -> list[str] | None:
    """Return the column names in the last comment above the first row, if that row is data."""
    numbers = list(filter(_is_number, first))
    if not (_is_data(first) or (numbers and not _numbers_columns(numbers))):
        return None
    for comment in _COMMENT.findall(above)[-1:]:
        # The header is typed by hand, and often with another separator than the numbers have.
        for candidate in _SEPARATORS:
            for _, names in _rows(comment, candidate):
                if len(names) == len(first) and not _is_data(names):
                    return names
    return None


def _is_data(cells: list[str]) -> bool:
    """Tell whether a first row holds measurements, possibly failed ones, and not names."""
    numbers = list(filter(_is_number, cells))
    if all(_is_number(cell) or cell.lower() in MISSING for cell in cells):
        return bool(numbers) and not _numbers_columns([cell for cell in cells if cell])
    return _is_number(cells[0]) and any(map(_is_fraction, numbers))


def _is_labelled_row(cells: list[str]) -> bool:
    """Tell whether a line that starts with # is a row whose id starts so, and not a comment."""
    label = cells[0].removeprefix("#").strip()
    return bool(label) and not _is_fraction(label) and any(map(_is_number, cells[1:]))


def _numbers_columns(cells: list[str]) -> bool:
    """Tell whether the cells are 0, 1, 2... or 1, 2, 3..., which often serve as column names."""
    return any(cells == [str(first + n) for n in range(len(cells))] for first in (0, 1))


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER, cell.lower().replace("\N{MINUS SIGN}", "-")))


def _is_fraction(cell: str) -> bool:
    return _is_number(cell) and ("." in cell or "," in cell)
