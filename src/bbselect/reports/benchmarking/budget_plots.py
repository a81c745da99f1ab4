"""Plot the precision that runs reach within a budget. Precisions are given as their log10."""

from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bbselect.arrays import Floats
from bbselect.assessment.runtimes import order_statistic
from bbselect.assessment.suite_descriptions import SuiteDescription
from bbselect.reports.runtime_plots import (
    LineStyle,
    Panels,
    Styles,
    all_curves,
    label_powers,
    panel_grid,
)

_QUANTILES = (0.1, 0.5, 0.9)
_DECADES_ABOVE_END = 3  # how much is shown of a descent that ends above the first target


def convergence_figure(
    runs: Panels[Floats], budget_factors: Floats, styles: Styles, suite: SuiteDescription
) -> Figure:
    """Plot the median run in a band from the 10% run to the 90% run.

    Each optimizer has an array (runs, budgets). What lies above the scale is drawn along its top.
    """
    labels = f"{suite.evaluations} / dimension", f"best {suite.precision} so far"
    figure, panels = panel_grid(runs, styles, *labels)
    x, first, last = np.log10(budget_factors), *suite.targets.exponents[[0, -1]]
    known = _highest((order_statistic(logs, 0.5) for logs in all_curves(runs)), first)
    ends = _highest((order_statistic(logs[:, -1:], 0.5) for logs in all_curves(runs)), first)
    top = (min(known, ends + _DECADES_ABOVE_END) if ends > first else first) + 0.2
    for title, panel in panels.items():
        for place, (name, logs) in enumerate(runs[title].items()):
            low, median, high = (np.minimum(order_statistic(logs, it), top) for it in _QUANTILES)
            panel.fill_between(x, low, high, color=styles[name]["color"], alpha=0.13, lw=0)
            panel.plot(x, median, markevery=(4 * place % 32, 32), lw=0.9, **styles[name])
        panel.set(xlim=(x[0], x[-1] + 0.05), ylim=(last - 0.3, top + 0.3))
        label_powers(panel.xaxis)
        label_powers(panel.yaxis)
    return figure


def final_precision_figure(
    runs: Panels[Floats], styles: Styles, suite: SuiteDescription, columns: int = 0
) -> Figure:
    """Mark each optimizer's median run, on a bar from the 10% run to the 90% run.

    Each panel has its own scale, so that functions of any size of values can be read.
    """
    figure, panels = panel_grid(runs, styles, "", f"{suite.precision} at the budget", columns)
    for title, panel in panels.items():
        top = _highest(runs[title].values(), -np.inf)
        top = (top if np.isfinite(top) else suite.targets.exponents[0]) + 0.2
        for place, name in enumerate(styles):
            if name in runs[title]:
                logs = np.minimum(runs[title][name], top)
                low, median, high = (order_statistic(logs, share) for share in _QUANTILES)
                look: LineStyle = styles[name] | {"ms": 4.5}
                panel.plot([place] * 3, [low, median, high], markevery=[1], **look)
        panel.set(xticks=[], xlim=(-0.7, len(styles) - 0.3))
        _show_whole_decades(panel)
    return figure


def _show_whole_decades(panel: Axes) -> None:
    low, high = panel.dataLim.intervaly
    margin = 0.05 * max(high - low, 1)
    panel.set_ylim(np.floor(low) - margin, max(np.ceil(high), np.floor(low) + 1) + margin)
    panel.tick_params(labelleft=True)
    label_powers(panel.yaxis)


def _highest(arrays: Iterable[Floats], least: float) -> float:
    """Return the highest finite value of all arrays, or `least` if that is higher."""
    return max(float(it.max(initial=least, where=np.isfinite(it))) for it in arrays)
