"""The README's figure."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bbselect.reports.style import BLUE, GREEN, GREY, MARKERS, ORANGE, VERMILION, new_figure
from benchmarks.minimize.pairings import shares_won

_COLOURS = (VERMILION, BLUE, GREEN, ORANGE, "#cc79a7")


def shares_by_budget(pairs: pd.DataFrame) -> Figure:
    """Plot the share of pairings won by budget, with a line for each peer."""
    shares = shares_won(pairs, "budget_factor")["share"].unstack("peer")[pairs["peer"].unique()]
    figure = new_figure(height=2.8, width=5.6)
    panel = figure.subplots()
    panel.axhline(0.5, color=GREY, linewidth=0.6, linestyle="--")
    for peer, colour, marker in zip(shares, _COLOURS, MARKERS, strict=False):
        panel.plot(
            shares[peer], color=colour, marker=marker, markersize=3.5, label=peer, clip_on=False
        )
    panel.set(xscale="log", ylim=(0, 1))
    panel.set(xlabel="budget, in evaluations per dimension", ylabel="share of pairings won")
    panel.set_xticks(shares.index, [f"{factor:,}" for factor in shares.index])
    panel.minorticks_off()
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.grid(axis="y")
    counts = pairs.groupby("group", sort=False)["problem"].nunique()
    problems = " and ".join(f"{count} {group}" for group, count in counts.items())
    panel.set_title(f"How often bb.minimize finds the better value\non {problems} problems")
    panel.legend(title="against", alignment="left", loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
