"""Opens a user's table in the format that its name ends in."""

import csv
from pathlib import Path

import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.user_tables.columns import place
from bbselect.user_tables.delimited import read_delimited

_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")


def read_user_table(path: Path | str) -> pd.DataFrame:
    """The table, indexed by line (or row) number, with the file's name in `attrs["source"]`.

    Blank rows and titles above the header are skipped. Without a header, columns are named from 1.
    """
    path = Path(path)
    if path.suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{path} is a workbook. Save the sheet as CSV UTF-8.")
    try:
        table = (
            _parquet(path) if path.suffix.lower() in (".parquet", ".pq") else read_delimited(path)
        )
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


def _parquet(path: Path) -> pd.DataFrame:
    table = pd.read_parquet(path)
    table = table.reset_index(drop=not any(table.index.names)).rename(columns=str)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))
