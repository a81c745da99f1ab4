"""Opens a user's table in the format that its file extension names."""

import csv
import re
from pathlib import Path

import arff
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.formats.user_tables.columns import loose_numbers, place
from bbselect.formats.user_tables.delimited import read_delimited
from bbselect.formats.user_tables.summaries import find_summaries

_INTEGER_ATTRIBUTE = re.compile(r"^(\s*@attribute\s.*\s)integer\s*?$", re.IGNORECASE | re.MULTILINE)


def read_user_table(path: Path | str, *, check_summaries: bool = True) -> pd.DataFrame:
    """Return the table, indexed by line or row number, with its path in `attrs["source"]`.

    Blank rows, comments and titles are skipped. Without a header, columns are named from 1.
    A row that sums up the others is refused, unless `check_summaries` is false.
    """
    path = Path(path)
    if path.suffix.lower() in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{path} is a workbook. Save the sheet as CSV UTF-8.")
    readers = {".parquet": _read_parquet, ".pq": _read_parquet, ".arff": _read_arff}
    try:
        table = readers.get(path.suffix.lower(), read_delimited)(path)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (ValueError, csv.Error, arff.ArffException) as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    if repeated := list(table.columns[table.columns.duplicated()].unique()):
        raise InputError(f"{path} has more than one column named {listing(repeated)}.")
    if table.empty:
        raise InputError(f"{path} has no rows of data.")
    table.attrs["source"] = str(path)
    if check_summaries:
        _refuse_summary(table)
    return table


def _refuse_summary(table: pd.DataFrame) -> None:
    # A label that recurs, such as the feature "mean" in a long table, names no summary.
    labels = table.iloc[:, 0].astype(str)
    labels = labels.mask(labels.duplicated(keep=False))
    for row, statistic in find_summaries(loose_numbers(table), labels).items():
        raise InputError(
            f"{place(table, row)} sums up the other rows: it holds their {statistic}. "
            "Delete it, and any other summary."
        )


def _read_parquet(path: Path) -> pd.DataFrame:
    table = pd.read_parquet(path)
    return _numbered(table.reset_index(drop=not any(table.index.names)).rename(columns=str))


def _read_arff(path: Path) -> pd.DataFrame:
    # ARFF's INTEGER means NUMERIC, but the library would cut off the decimals.
    content = arff.loads(_INTEGER_ATTRIBUTE.sub(r"\1NUMERIC", path.read_text(encoding="utf-8-sig")))
    names = [name for name, _ in content["attributes"]]
    return _numbered(pd.DataFrame(content["data"], columns=names))


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="row"))
