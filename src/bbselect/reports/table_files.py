"""A page's table as files for a paper: CSV with the full values, and LaTeX with the shown ones."""

import re
from collections.abc import Iterable, Iterator, Mapping
from textwrap import wrap

import pandas as pd

from bbselect.formats.latex import escape_latex
from bbselect.formats.spreadsheets import escape_formulas
from bbselect.reports.page import Composite, Table

Lines = list[str]  # of one cell, in LaTeX

_CELL_WIDTH, _HEADING_WIDTH = 40, 14  # in characters
_MOST_LINES = 38  # a float cannot break across pages
_MOST_COLUMNS = 16
_OWN_NUMBER = re.compile(r"^Table \d+\.? ")  # LaTeX numbers the table itself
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
    columns = [part for _, cells in table.rows.items() for part in _full_values(cells)]
    values = pd.concat(columns, axis=1) if columns else table.rows
    # Without the byte order mark, Excel would garble signs such as ±.
    return escape_formulas(values).to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def as_latex(table: Table) -> bytes:
    """Return the table as a float, or as several if it is too long or too wide for a page."""
    sides = ["r" if is_numeric else "l" for is_numeric in table.is_numeric]
    head = [
        _stack(_lines(str(name), _HEADING_WIDTH), side, "b")
        for name, side in zip(table.rows.columns, sides, strict=True)
    ]
    rows = [[_lines(cell, _CELL_WIDTH) for cell in row] for row in table.cells]
    caption = escape_latex(_OWN_NUMBER.sub("", table.caption))
    floats: list[str] = []
    for columns in _column_groups(len(head)):
        for page in _pages([[row[column] for column in columns] for row in rows]):
            parts = {
                "caption": r"(continued)\par" if floats else rf"\caption{{{caption}}}",
                "columns": "".join(sides[column] for column in columns),
                "head": _row(head[column] for column in columns),
                "body": "\n".join(_row(map(_stack, row)) for row in page),
            }
            floats.append(_FLOAT % parts)
    # LaTeX can keep only a few floats waiting for their place.
    return "\n".join([_OPENING, "\\clearpage\n".join(floats), _CLOSING]).encode("ascii")


def _full_values(column: pd.Series) -> Iterator[pd.Series]:
    """Yield the column, or one for each number of its composite cells."""
    cells = list(map(_parts, column))
    for part, values in pd.DataFrame(cells or {"": []}, dtype=object).items():
        yield values.rename(f"{column.name}, {part}" if part else column.name)


def _parts(cell: object) -> Mapping[str, object]:
    if not isinstance(cell, Composite):
        return {"": cell}
    return dict(cell.others) if cell.value is None else {"": cell.value, **cell.others}


def _column_groups(count: int) -> list[list[int]]:
    """Split the columns into groups, each of which repeats the first column."""
    step = _MOST_COLUMNS - 1
    groups = [[0, *range(start, min(start + step, count))] for start in range(1, count, step)]
    return groups or [list(range(count))]


def _pages(rows: Iterable[list[Lines]]) -> Iterator[list[list[Lines]]]:
    page: list[list[Lines]] = []
    filled = 0
    for row in rows:
        height = max(map(len, row))
        if page and filled + height > _MOST_LINES:
            yield page
            page, filled = [], 0
        page.append(row)
        filled += height
    yield page


def _lines(text: str, width: int) -> Lines:
    """Wrap and escape a text, and give its negative numbers a proper minus sign."""
    signed = _MINUS.sub("\N{MINUS SIGN}", text)
    lines = wrap(signed, width, break_long_words=False, break_on_hyphens=False)
    return list(map(escape_latex, lines or [""]))


def _stack(lines: Lines, side: str = "l", baseline: str = "t") -> str:
    if len(lines) == 1:
        return lines[0]
    stacked = r" \\ ".join(lines)
    return rf"\begin{{tabular}}[{baseline}]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
