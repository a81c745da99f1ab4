"""The critical-difference plot of Demšar (2006)."""

from math import ceil, floor

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bbselect.reports.runtime_plots import Styles
from bbselect.reports.style import GREY, new_figure, safe_label

_ROW_HEIGHT = 0.19  # inches
_BAR_STEP = 0.45  # the distance between two bars, in rows


def critical_difference_figure(ranks: pd.Series, difference: float, styles: Styles) -> Figure:
    """Hang the optimizers on an axis of mean ranks. Bars join those within `difference`."""
    ranks = ranks.sort_values(kind="stable")
    bars, half = cliques(ranks.tolist(), difference), ceil(len(ranks) / 2)
    first_row = _BAR_STEP * len(bars) + 1
    figure = new_figure(_ROW_HEIGHT * (first_row + half) + 0.75)
    panel = figure.add_subplot()
    left = floor(ranks.iloc[0])
    right = ceil(max(ranks.iloc[-1], left + difference))
    for place, (name, rank) in enumerate(ranks.items()):
        is_left = place < half
        row = first_row + (place if is_left else len(ranks) - 1 - place)
        edge, colour = left if is_left else right, styles[name]["color"]
        panel.plot([rank, rank, edge], [0, row, row], color=colour, lw=1, clip_on=False)
        panel.annotate(
            f"{safe_label(name, 32)} ({rank:.2f})",
            (edge, row),
            (-4 if is_left else 4, 0),
            textcoords="offset points",
            ha="right" if is_left else "left",
            va="center",
        )
    for place, bar in enumerate(bars, 1):
        panel.plot(bar, [_BAR_STEP * place] * 2, color="black", lw=2.6, clip_on=False)
    below = first_row + half + 0.1
    panel.plot([left, left + difference], [below] * 2, "|-", color=GREY, lw=0.8, clip_on=False)
    panel.text(left, below + 0.4, f"critical difference {difference:.2f}", color=GREY, va="top")
    panel.set(xlim=(left, right), ylim=(below + 1, 0), yticks=[], xlabel="mean rank (1 is best)")
    panel.xaxis.set(major_locator=MaxNLocator(integer=True), label_position="top")
    panel.xaxis.tick_top()
    panel.spines[["left", "bottom"]].set_visible(False)
    panel.spines["top"].set_visible(True)
    return figure


def cliques(ranks: list[float], difference: float) -> list[tuple[float, float]]:
    """Return the ends of each longest stretch of sorted ranks that lie within `difference`."""
    lasts = np.searchsorted(ranks, np.add(ranks, difference), side="right") - 1
    _, firsts = np.unique(lasts, return_index=True)
    return [(ranks[first], ranks[lasts[first]]) for first in firsts if lasts[first] > first]
