"""What kedro-viz shows of a dataset."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, NewType

import pandas as pd

# kedro-viz decides how to show a preview by the name of the method's return type.
TablePreview = NewType("TablePreview", dict)
HTMLPreview = NewType("HTMLPreview", str)

PREVIEW_ROWS = 10
_MARKDOWN_LOOKALIKES = {
    "_": "\N{MODIFIER LETTER LOW MACRON}",
    "*": "\N{ASTERISK OPERATOR}",
    "`": "\N{MODIFIER LETTER GRAVE ACCENT}",
    "]": "]\N{WORD JOINER}",
}


def if_stored(preview: Callable[..., Any]) -> Callable[..., Any]:
    """Let a `preview` method show nothing, rather than fail, before its pipeline has run."""

    @wraps(preview)
    def checked(dataset: Any, **options: Any) -> Any:
        return preview(dataset, **options) if dataset.exists() else None

    return checked


def html_preview(markup: str) -> HTMLPreview:
    """Return HTML in which text stays text.

    kedro-viz also reads the HTML as Markdown, with no way to escape a sign. A name such as a_b_c
    would turn into italics, and [a](b) into a link, so such signs are replaced by lookalikes.
    """
    return HTMLPreview(markup.translate(str.maketrans(_MARKDOWN_LOOKALIKES)))


def table_preview(table: pd.DataFrame, nrows: int = PREVIEW_ROWS) -> TablePreview:
    """Return the first rows as plain JSON values, in which NaN and inf are null."""
    return TablePreview(json.loads(table.head(nrows).to_json(orient="split")))
