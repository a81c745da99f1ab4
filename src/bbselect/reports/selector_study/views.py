"""How the selector study's page names selectors, and shows the gap closed with its interval."""

from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bbselect.reports.page import UNDEFINED, Composite, Table
from bbselect.reports.style import BLUE, GREEN, GREY, MARKERS, ORANGE, VERMILION
from bbselect.selection.peers import PEERS
from bbselect.selection.selectors import CLASSIFIER, REGRESSION
from bbselect.selection.study.plan import OUR_FEATURES

OURS = {"selector": REGRESSION, "features": OUR_FEATURES}
PAPERS = {"selector": CLASSIFIER, "features": "ela"}
HEADINGS = {"solvers": "optimizers"}  # the stored column holds the size of the portfolio

_LOWEST_SHOWN = -1.0
_COLOURS = (BLUE, VERMILION, GREEN, ORANGE, "#000000", "#cc79a7", "#56b4e9")
_FEATURES = {
    "ela": "ELA features",
    "black_box": "black-box features",
    "black_box_small": "black-box features of 50d points",
    "both": "both feature sets",
}


def where(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    """Return the rows that have these values in these columns."""
    return table[(table[list(values)] == pd.Series(values)).all(axis=1)]


def name_of(row: Any) -> str:
    """Name a row's selector together with its features."""
    selector = {CLASSIFIER: "the paper's classifier"}.get(row.selector, row.selector)
    return f"{'asf ' if row.selector in PEERS else ''}{selector}, {_FEATURES[row.features]}"


def interval(row: Any, name: str = "closed", sign: int = 1) -> Composite | str:
    """Write a share with its interval, as `41% (38 to 44)`, or a lead, as `+3 (-1 to +7)`.

    A lead is in percentage points. A `sign` of -1 turns it round.
    """
    scale, spec = (100, "+z.0f") if name == "lead" else (1, "z.0%")
    value, *ends = (sign * scale * getattr(row, name + end) for end in ("", "_low", "_high"))
    if pd.isna(value):
        return UNDEFINED
    low, high = min(ends), max(ends)
    span = f"{low:{spec}} to {high:{spec}}".replace("%", "")
    return Composite(f"{value:{spec}} ({span})", value, {"low": low, "high": high})


def by_size(rows: pd.DataFrame, labels: list[str], caption: str, folded: bool = False) -> Table:
    """Make a table of the column `text`, with one column for each training size."""
    grid = rows.pivot(index=labels, columns="size", values="text")
    grid = grid.reindex(pd.MultiIndex.from_frame(rows[labels].drop_duplicates()))
    grid = grid.rename(columns="{:,} problems".format).reset_index().rename(columns=HEADINGS)
    return Table(grid, caption, folded=folded, missing="–")


def draw_curve(panel: Axes, rows: pd.DataFrame, x: str, label: str, style: int) -> None:
    """Draw the gap closed against the column `x`, with a bar for each interval."""
    rows, colour = rows.sort_values("size"), _COLOURS[style % len(_COLOURS)]
    panel.plot(rows[x], rows["closed"], color=colour, marker=MARKERS[style], ms=3, label=label)
    panel.vlines(rows[x], rows["closed_low"], rows["closed_high"], colour, lw=0.7, alpha=0.6)


def finish_curves(figure: Figure, x_label: str, legend_columns: int) -> None:
    """Give all panels their scales and labels, and the figure one legend."""
    entries: dict[str, Artist] = {}
    for panel in figure.axes:
        panel.axhline(0, color=GREY, lw=0.6)
        panel.set_xscale("log")
        bottom, top = panel.get_ylim()
        panel.set_ylim(max(bottom, _LOWEST_SHOWN), min(top, 1.02))
        panel.grid(axis="y")
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        handles, labels = panel.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.supxlabel(x_label)
    figure.supylabel("Gap closed")
    figure.legend(entries.values(), list(entries), loc="outside upper center", ncols=legend_columns)
