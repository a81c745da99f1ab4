"""CSV files that are safe to open in a spreadsheet program."""

import re
from pathlib import Path

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def escape_formulas(table: pd.DataFrame) -> pd.DataFrame:
    """Put an apostrophe before each text that a spreadsheet would run as a formula."""
    return table.astype(object).map(_escape).rename(columns=_escape)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    escape_formulas(table).to_csv(path, index=False)


def _escape(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
