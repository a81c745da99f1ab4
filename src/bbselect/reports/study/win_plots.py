"""The figures of who wins which problems."""

from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bbselect.assessment.function_groups import group_of
from bbselect.reports.study import panels
from bbselect.reports.study.projection import Projection
from bbselect.reports.study.win_counts import Wins
from bbselect.reports.style import colour, new_figure, safe_label
from bbselect.reports.wording import percent

_MOST_GROUPS = 24  # a user's table may name any number of kinds
_DARK_CELL = 55  # from this percentage on, a cell's number is written in white


def draw_wins(wins: Wins) -> Figure:
    """Draw a grid of optimizers by BBOB functions, and below it one of optimizers by groups."""
    sizes = wins.groups.value_counts(sort=False)
    by_group = wins.by_group[sizes.index.isin(sizes.nlargest(_MOST_GROUPS).index)]
    has_functions = not wins.by_function.empty
    rows = 1 + has_functions
    figure = new_figure(0.9 + rows * (0.3 + 0.17 * len(wins.counts)))
    grid = figure.subplots(rows, squeeze=False)[:, 0]
    if has_functions:
        functions = wins.by_function.index
        _grid(grid[0], wins.by_function)
        grid[0].set_xticks(range(len(functions)), [f"f{it}" for it in functions], fontsize=6.5)
        groups = np.array([group_of("bbob", function) for function in functions])
        for border in np.flatnonzero(groups[1:] != groups[:-1]):
            grid[0].axvline(border + 0.5, color="black", linewidth=0.7)
    _grid(grid[-1], by_group)
    labels = [_group_label(name, sizes[name], len(by_group)) for name in by_group.index]
    turn = 90 if len(by_group) > 12 else 0
    grid[-1].set_xticks(range(len(labels)), labels, fontsize=6, rotation=turn)
    if len(by_group) < len(sizes):
        grid[-1].set_xlabel(f"The {len(by_group)} largest of {len(sizes):,} groups")
    return figure


def _group_label(name: str, problems: int, columns: int) -> str:
    if columns > 12:
        return f"{safe_label(name.partition(',')[0], 24)} ({problems:,})"
    lines = fill(name[:60], 115 // columns, break_long_words=columns < 8).splitlines()
    return "\n".join([*map(safe_label, lines), f"({problems:,})"])


def _grid(panel: Axes, shares: pd.DataFrame) -> None:
    percents = 100 * shares.T.to_numpy(float)
    panels.heatmap(panel, percents, limit=100, is_signed=False)
    panel.set_yticks(range(len(percents)), [safe_label(name, 24) for name in shares])
    for row, column in np.argwhere(percents):
        value = percents[row, column]
        panel.text(
            *(column, row, f"{value:.0f}" if value >= 1 else "<1"),
            color="white" if value > _DARK_CELL else "black",
            fontsize=6.5,
            ha="center",
            va="center_baseline",
            in_layout=False,
        )


def draw_footprints(wins: Wins, projection: Projection) -> Figure:
    points, counts = projection.points, wins.counts[wins.counts > 0]
    figure, grid = panels.square_panels(len(counts), columns=4)
    for (name, count), panel in zip(counts.items(), grid, strict=True):
        won = points.loc[wins.winner.index[wins.table[name]]]
        panels.dots(panel, points["x"], points["y"], panels.BACKDROP)
        panels.dots(panel, won["x"], won["y"], colour(name), crowd=counts.max())
        share = percent(count / len(wins.scores))
        panel.set_title(f"{safe_label(name, 22)}\nwins {share}", fontsize=7.5)
    figure.supxlabel(projection.axis_label(0))
    figure.supylabel(projection.axis_label(1))
    return figure
