"""What kedro-viz shows of a dataset."""

import json
import re
from collections.abc import Callable
from functools import wraps
from typing import Any, NewType

import pandas as pd

# kedro-viz decides how to show a preview by the name of the method's return type.
TablePreview = NewType("TablePreview", dict)
HTMLPreview = NewType("HTMLPreview", str)

PREVIEW_ROWS = 10
_MARKDOWN_SIGNS = re.compile(r"[_*`~\[\]\\]")


def if_stored(preview: Callable[..., Any]) -> Callable[..., Any]:
    """Let a `preview` method show nothing, rather than fail, before its pipeline has run."""

    @wraps(preview)
    def checked(dataset: Any, **options: Any) -> Any:
        return preview(dataset, **options) if dataset.exists() else None

    return checked


def escape_markdown(text: str) -> str:
    """kedro-viz reads an `HTMLPreview` as Markdown, which would turn a_b_c into italics."""
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", text)


def table_preview(table: pd.DataFrame, nrows: int = PREVIEW_ROWS) -> TablePreview:
    """Return the first rows as plain JSON values, in which NaN and inf are null."""
    return TablePreview(json.loads(table.head(nrows).to_json(orient="split")))
