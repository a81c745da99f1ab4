"""A page's table as files for a paper: CSV with the full values, and LaTeX with the shown ones."""

import re
from collections.abc import Iterator, Sequence
from math import ceil
from textwrap import wrap

from bbselect.formats.latex import escape_latex
from bbselect.formats.spreadsheets import escape_formulas
from bbselect.reports.page import Table

_WRAP_AT = 36  # characters, beyond which a column of text wraps
_HEADING_WRAP_AT = 14
_MOST_LINES = 38  # a float cannot break across pages
_MOST_COLUMNS = 16
_MINUS = re.compile(r"(?<![^\s(\[])-(?=\d)")

# Only a document class defines \section, so this tells whether the file is compiled on its own.
_OPENING = r"""% Compile this file on its own, or \input it with the packages booktabs and graphicx.
\ifdefined\section\else
  \documentclass{article}\usepackage{booktabs,graphicx}\usepackage[margin=2cm]{geometry}
  \def\finishtables{\end{document}}\begin{document}
\fi
"""
_CLOSING = "\\csname finishtables\\endcsname\n"
_FLOAT = r"""\begin{table}[htbp]
\centering\small
%(caption)s
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%(columns)s}
\toprule
%(head)s
\midrule
%(body)s
\bottomrule
\end{tabular}}
\end{table}
"""


def as_csv(table: Table) -> bytes:
    # Without the byte order mark, Excel would garble signs such as ±.
    return escape_formulas(table.rows).to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def as_latex(table: Table) -> bytes:
    """Return the table as a float, or as several if it is too long or too wide for a page."""
    names, rows = list(map(str, table.rows.columns)), table.cells
    numeric = table.is_numeric
    kinds = [
        "r" if numeric[column] else _text_column([row[column] for row in rows])
        for column in range(len(names))
    ]
    floats: list[str] = []
    for columns in _column_groups(len(names)):
        for page in _pages([[row[column] for column in columns] for row in rows]):
            caption = rf"\caption{{{escape_latex(table.caption)}}}"
            parts = {
                "caption": "(continued)\\par" if floats else caption,
                "columns": "".join(kinds[column] for column in columns),
                "head": _row([_heading(names[column], numeric[column]) for column in columns]),
                "body": "\n".join(_row(list(map(_cell, row))) for row in page),
            }
            floats.append(_FLOAT % parts)
    # LaTeX can keep only a few floats waiting for their place.
    return "\n".join([_OPENING, "\\clearpage\n".join(floats), _CLOSING]).encode("ascii")


def _text_column(cells: Sequence[str]) -> str:
    return "p{18em}" if any(len(cell) > _WRAP_AT for cell in cells) else "l"


def _column_groups(count: int) -> list[list[int]]:
    """Split the columns into groups, each of which repeats the first column."""
    step = _MOST_COLUMNS - 1
    groups = [[0, *range(start, min(start + step, count))] for start in range(1, count, step)]
    return groups or [list(range(count))]


def _pages(rows: Sequence[list[str]]) -> Iterator[list[list[str]]]:
    page: list[list[str]] = []
    lines = 0
    for row in rows:
        height = max(ceil(len(cell) / _WRAP_AT) or 1 for cell in row)
        if page and lines + height > _MOST_LINES:
            yield page
            page, lines = [], 0
        page.append(row)
        lines += height
    yield page


def _heading(name: str, is_numeric: bool) -> str:
    lines = wrap(name, _HEADING_WRAP_AT, break_long_words=False, break_on_hyphens=False)
    if len(lines) < 2:
        return escape_latex(name)
    stacked = r"\\ ".join(map(escape_latex, lines))
    return rf"\shortstack[{'r' if is_numeric else 'l'}]{{{stacked}}}"


def _cell(text: str) -> str:
    """Escape a cell, and give a negative number a proper minus sign."""
    return escape_latex(_MINUS.sub("\N{MINUS SIGN}", text))


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"
