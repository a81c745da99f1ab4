"""How the study's page names arms, and shows shares of the gap with their intervals."""

from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bbselect.reports.page import UNDEFINED, Table
from bbselect.reports.style import BLUE, GREEN, GREY, MARKERS, ORANGE, VERMILION
from bbselect.selection.peers import PEERS
from bbselect.selection.selectors import CLASSIFIER, REGRESSION
from bbselect.selection.study.plan import OUR_FEATURES

OURS = {"selector": REGRESSION, "features": OUR_FEATURES}
PAPERS = {"selector": CLASSIFIER, "features": "ela"}

_LOWEST_SHOWN = -1.0
_COLOURS = (BLUE, VERMILION, GREEN, ORANGE, "#000000", "#cc79a7", "#56b4e9")
_FEATURES = {
    "ela": "ELA features",
    "black_box": "black-box features",
    "black_box_small": "black-box features of 50d points",
    "both": "both feature sets",
}


def where(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    return table[(table[list(values)] == pd.Series(values)).all(axis=1)]


def name_of(row: Any) -> str:
    selector = {CLASSIFIER: "the paper's classifier"}.get(row.selector, row.selector)
    return f"{'asf ' if row.selector in PEERS else ''}{selector}, {_FEATURES[row.features]}"


def interval(row: Any, name: str = "closed", sign: int = 1) -> str:
    """Such as `41% (38 to 44)`; a lead is in points, such as `+3 (-1 to +7)`."""
    value, *ends = (sign * 100 * getattr(row, name + end) for end in ("", "_low", "_high"))
    if pd.isna(value):
        return UNDEFINED
    spec, unit = ("+z.0f", "") if name == "lead" else ("z.0f", "%")
    return f"{value:{spec}}{unit} ({min(ends):{spec}} to {max(ends):{spec}})"


def by_size(rows: pd.DataFrame, labels: list[str], caption: str, folded: bool = False) -> Table:
    """The column `text`, spread over one column a training size."""
    grid = rows.pivot(index=labels, columns="size", values="text")
    grid = grid.reindex(pd.MultiIndex.from_frame(rows[labels].drop_duplicates()))
    grid = grid.rename(columns="{:,} problems".format).reset_index()
    return Table(grid, caption, folded=folded, missing="–")


def draw_curve(panel: Axes, rows: pd.DataFrame, x: str, label: str, style: int) -> None:
    rows, colour = rows.sort_values("size"), _COLOURS[style % len(_COLOURS)]
    panel.plot(rows[x], rows["closed"], color=colour, marker=MARKERS[style], ms=3, label=label)
    panel.vlines(rows[x], rows["closed_low"], rows["closed_high"], colour, lw=0.7, alpha=0.6)


def finish_curves(figure: Figure, x_label: str, legend_columns: int) -> None:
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
