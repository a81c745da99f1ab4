"""Plot how optimizers fare as outliers become more frequent."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from bbselect.assessment.suite_descriptions import SuiteDescription
from bbselect.reports.runtime_plots import Panels, Styles, ecdf_figure, panel_grid

_LEVEL = "outlier level"


def degradation_figure(aocc: Mapping[str, pd.DataFrame], styles: Styles) -> Figure:
    """Plot the mean AOCC by outlier level. Each panel's table is of levels by optimizers."""
    figure, panels = panel_grid(aocc, styles, _LEVEL, "mean AOCC")
    highest = max(table.max(axis=None) for table in aocc.values())
    for title, panel in panels.items():
        for name, curve in aocc[title].items():
            panel.plot(curve.index, curve, **styles[name])
        panel.set_ylim(0, 1.05 * highest or 1)
    return figure


def wins_figure(shares: Mapping[str, pd.DataFrame], styles: Styles) -> Figure:
    """Stack the shares of functions won. Each panel's table is of levels by optimizers."""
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


def ecdf_by_level_figure(curves: Panels[pd.DataFrame], suite: SuiteDescription) -> Figure:
    """Plot a panel for each optimizer, with a runtime distribution for each outlier level."""
    levels = sorted({level for by_level in curves.values() for level in by_level})
    shades = colormaps["viridis"](np.linspace(0, 0.9, len(levels)))
    styles = {name: {"color": shade} for name, shade in zip(levels, shades, strict=True)}
    return ecdf_figure(curves, styles, suite)
