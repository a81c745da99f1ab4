"""Plot how optimizers fare as outliers become more frequent."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from bbselect.reports.runtime_plots import Panels, ecdf_figure, line_styles, panel_grid

_LEVEL = "outlier level"


def degradation_figure(aocc: Mapping[str, pd.DataFrame]) -> Figure:
    """Plot the mean AOCC by outlier level. Each panel's table is of levels by optimizers."""
    styles = line_styles(name for table in aocc.values() for name in table)
    figure, panels = panel_grid(aocc, styles, _LEVEL, "mean AOCC")
    highest = max(table.max(axis=None) for table in aocc.values())
    for title, panel in panels.items():
        for name, curve in aocc[title].items():
            panel.plot(curve.index, curve, **styles[name])
        panel.set_ylim(0, 1.05 * highest or 1)
    return figure


def wins_figure(shares: Mapping[str, pd.DataFrame]) -> Figure:
    """Stack the shares of functions won. Each panel's table is of levels by optimizers."""
    styles = line_styles(name for table in shares.values() for name in table)
    swatches = {name: {"color": look["color"], "lw": 6} for name, look in styles.items()}
    figure, panels = panel_grid(shares, swatches, _LEVEL, "share of functions won")
    for title, panel in panels.items():
        table = shares[title]
        places, below = np.arange(len(table)), table.cumsum(axis=1) - table
        for name in table:
            bars = {"color": styles[name]["color"], "edgecolor": "white", "lw": 0.4}
            panel.bar(places, table[name], bottom=below[name], **bars)
        panel.set_xticks(places, [f"{level:g}" for level in table.index])
        panel.set_ylim(0, 1)
        panel.grid(visible=False)
    return figure


def ecdf_by_level_figure(curves: Panels[pd.DataFrame]) -> Figure:
    """Plot a panel for each optimizer, with a runtime distribution for each outlier level."""
    levels = list(next(iter(curves.values())))
    shades = colormaps["viridis"](np.linspace(0, 0.9, len(levels)))
    return ecdf_figure(curves, {name: {"color": c} for name, c in zip(levels, shades, strict=True)})
