"""Parts that several of the study's figures are made of."""

from itertools import cycle
from math import ceil

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import QuadMesh
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bbselect.arrays import Floats
from bbselect.problems.sampling import FUNCTIONS
from bbselect.reports.style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PAGE_WIDTH,
    VERMILION,
    new_figure,
    safe_label,
)

_FUNCTION_COLOURS = colormaps["inferno_r"].resampled(FUNCTIONS + 4)
_FUNCTION_SCALE = Normalize(-0.5, FUNCTIONS + 3.5)  # leaves out the palest and the darkest
_SIGNED_COLOURS = colormaps["RdBu_r"].with_extremes(bad="#bdbdbd")
KIND_COLOURS = ("#999999", GREEN, ORANGE, BLUE, VERMILION, "#cc79a7", "#56b4e9", "#000000")
BACKDROP = "#d2d2d2"  # for the problems that a panel is not about
MOST_VECTOR_DOTS = 1000


def square_panels(count: int, columns: int) -> tuple[Figure, list[Axes]]:
    """Make a figure of square panels, in rows of at most `columns`."""
    rows = ceil(count / columns)
    columns = ceil(count / rows)
    side = min(PAGE_WIDTH / columns, 2.8)
    figure = new_figure(rows * side + 0.5)
    panels = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for panel in panels:
        panel.set_box_aspect(1)
        panel.locator_params(nbins=4)
    return figure, panels


def dots(
    panel: Axes, x: pd.Series, y: pd.Series, colour: str, scale: float = 1.0, crowd: int = 1
) -> None:
    """Draw a dot for each problem. The more there are, the smaller and fainter they get.

    Panels that pass the same `crowd`, the most dots in any of them, get dots of one size.
    """
    crowding = max(len(x), crowd) ** -0.25
    panel.plot(
        x,
        y,
        "o",
        color=colour,
        markersize=scale * np.clip(11 * crowding, 0.8, 3.5),
        markeredgewidth=0,
        alpha=np.clip(3.5 * crowding, 0.1, 0.85),
        rasterized=len(x) > MOST_VECTOR_DOTS,
    )


def colour_key(figure: Figure, kinds: pd.Series) -> dict[str, str]:
    """Add a legend with a colour for each kind of problem, and return the colours.

    The commonest kind comes first, so that its dots hide no others if they are drawn in turn.
    """
    colours = dict(zip(kinds.value_counts().index, cycle(KIND_COLOURS)))
    keys = [Line2D([], [], color=it, marker="o", linestyle="") for it in colours.values()]
    figure.legend(keys, map(safe_label, colours), loc="outside upper center", ncols=5)
    return colours


def problem_dots(
    panel: Axes, x: pd.Series, y: pd.Series, traits: pd.DataFrame, colour: str, scale: float = 1.0
) -> None:
    """Draw `dots`, but diamonds for BBOB instances. The three tables have the same rows."""
    is_bbob = traits["kind"] == "bbob"
    dots(panel, x[~is_bbob], y[~is_bbob], colour, scale)
    bbob_dots(panel, x[is_bbob], y[is_bbob], traits["function"][is_bbob], area=9)


def bbob_dots(panel: Axes, x: pd.Series, y: pd.Series, functions: pd.Series, area: float) -> None:
    """Draw a diamond for each BBOB instance, coloured by its function."""
    colours = _FUNCTION_COLOURS(_FUNCTION_SCALE(functions)) if functions.any() else ORANGE
    panel.scatter(x, y, area, colours, marker="D", edgecolors="black", linewidths=0.3, zorder=3)


def function_key(figure: Figure, panels: list[Axes], traits: pd.DataFrame) -> None:
    """Add the colour bar for `bbob_dots`, if any of these problems is a known BBOB function."""
    if traits.loc[traits["kind"] == "bbob", "function"].any():
        bar = figure.colorbar(
            ScalarMappable(_FUNCTION_SCALE, _FUNCTION_COLOURS),
            ax=panels,
            boundaries=np.arange(FUNCTIONS + 1) + 0.5,
            ticks=[1, 6, 10, 15, 20, 24],  # where BBOB's five groups start, and the last
            label="BBOB function (diamonds)",
            aspect=35,
            fraction=0.03,
            pad=0.02,
        )
        bar.minorticks_off()


def diagonal(panel: Axes, scores: pd.DataFrame) -> None:
    """Draw the line of equal performance, and make both axes span all of `scores`."""
    span = [scores.min(axis=None), scores.max(axis=None)]
    panel.plot(span, span, color=GREY, linewidth=0.6, zorder=2.5)


def heatmap(panel: Axes, values: Floats, limit: float, is_signed: bool = True) -> QuadMesh:
    """Draw a cell for each value, centred on (column, row).

    Signed values are blue below 0, red above it, and grey for NaN. Others go from white to blue.
    """
    rows, columns = (np.arange(count + 1) - 0.5 for count in values.shape)
    colours, least = (_SIGNED_COLOURS, -limit) if is_signed else (colormaps["Blues"], 0)
    cells = panel.pcolormesh(columns, rows, values, cmap=colours, vmin=least, vmax=limit)
    panel.invert_yaxis()
    panel.spines[:].set_visible(False)
    panel.tick_params(length=0)
    return cells
