"""What kedro-viz shows of a dataset."""

import json
from typing import NewType

import pandas as pd

# kedro-viz decides how to show a preview by the name of the method's return type.
TablePreview = NewType("TablePreview", dict)
ImagePreview = NewType("ImagePreview", str)
HTMLPreview = NewType("HTMLPreview", str)

PREVIEW_ROWS = 10


def table_preview(table: pd.DataFrame, nrows: int = PREVIEW_ROWS) -> TablePreview:
    """Return the first rows as plain JSON values, in which NaN and inf are null."""
    return TablePreview(json.loads(table.head(nrows).to_json(orient="split")))
