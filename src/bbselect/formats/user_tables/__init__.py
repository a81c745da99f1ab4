"""Reads the tables that users bring, as Parquet, ARFF or any common kind of CSV.

`read_user_table` finds the header and keeps each cell of a CSV file as text, so that an id such as
007 survives. `numeric_columns` then turns the columns that should be numbers into numbers.
"""

from bbselect.formats.user_tables.columns import (
    find_column,
    label_column,
    loose_numbers,
    numeric_columns,
    place,
    whole_column,
)
from bbselect.formats.user_tables.delimited import UNNAMED
from bbselect.formats.user_tables.files import read_user_table
from bbselect.formats.user_tables.summaries import find_summaries, is_row_number

__all__ = [
    "UNNAMED",
    "find_column",
    "find_summaries",
    "is_row_number",
    "label_column",
    "loose_numbers",
    "numeric_columns",
    "place",
    "read_user_table",
    "whole_column",
]
