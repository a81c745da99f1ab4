"""COCO's plots of runtimes. Each takes its curves by panel title, and then by optimizer."""

from collections.abc import Iterable, Mapping
from math import ceil
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from bbselect.arrays import Floats
from bbselect.assessment.runtimes import Trials, order_statistic
from bbselect.optimizers.registry import CLASSICS
from bbselect.reports.style import colour, marker, new_figure, safe_label
from bbselect.reports.wording import NEVER
from bbselect.running.targets import LOG_TARGETS

T = TypeVar("T")
Panels = Mapping[str, Mapping[str, T]]
LineStyle = dict[str, Any]

_EVALUATIONS = "evaluations / dimension"
_DECADES_OF_RESTARTS = 2  # how far an ECDF is drawn beyond the longest run
_NEVER_HEIGHT = 0.24  # the height of the grey band, as a share of the finite range
_LEGEND_COLUMNS = 4
_CLASSIC_COLOURS = dict(
    zip(CLASSICS, ("#332288", "#44aa99", "#ddaa33", "#cc3311", "#888888", "#aa4499"), strict=True)
)


def line_styles(algorithms: Iterable[str]) -> dict[str, LineStyle]:
    """Give each optimizer its usual colour and marker, or a spare colour if its own is taken."""
    palette = list(map(to_hex, colormaps["tab10"](range(10))))
    spare = [palette[place] for place in (3, 1, 9, 8, 5, 6, 0, 2, 4, 7)]
    taken: dict[str, str] = {}
    for name in sorted(set(algorithms)):
        usual = _CLASSIC_COLOURS.get(name, colour(name))
        taken[name] = next((c for c in (usual, *spare) if c not in taken.values()), usual)
    return {name: {"color": taken[name], "marker": marker(name), "ms": 3} for name in taken}


def panel_grid(
    titles: Iterable[str], styles: Mapping[str, LineStyle], x_label: str, y_label: str
) -> tuple[Figure, dict[str, Axes]]:
    """Make a grid of panels that share their axis labels and one legend."""
    titles = list(titles)
    columns = 2 if len(titles) == 4 else min(len(titles), 3 if len(titles) <= 9 else 4)
    rows = ceil(len(titles) / columns)
    legend_height = 0.17 * ceil(len(styles) / _LEGEND_COLUMNS)
    figure = new_figure(rows * (3.0, 2.3, 1.9, 1.4)[columns - 1] + legend_height + 0.4)
    panels = {}
    for place, title in enumerate(titles):
        panel = panels[title] = figure.add_subplot(rows, columns, place + 1)
        panel.set_title(safe_label(title, 28), pad=3, y=1)
        panel.grid()
        panel.tick_params(labelleft=place % columns == 0)
        panel.tick_params(labelbottom=place + columns >= len(titles))
    handles = [Line2D([], [], label=safe_label(name), **look) for name, look in styles.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=_LEGEND_COLUMNS)
    figure.supxlabel(x_label)
    figure.supylabel(y_label)
    return figure, panels


def ecdf_figure(
    curves: Panels[pd.DataFrame], styles: Mapping[str, LineStyle] | None = None
) -> Figure:
    """Plot runtime distributions, each given as an `ecdf_table`.

    A cross marks the longest run. To its right, the curve comes from simulated restarts.
    """
    styles = styles or _line_styles_of(curves)
    figure, panels = panel_grid(curves, styles, _EVALUATIONS, "share of runs and targets reached")
    longest = max(table["longest_run"].max() for table in _all_curves(curves))
    for title, panel in panels.items():
        for place, (name, table) in enumerate(curves[title].items()):
            x, y = np.log10(table["budget_factor"].to_numpy()), table["reached"].to_numpy()
            panel.plot(x, y, markevery=(3 * place % 24, 24), lw=1, **styles[name])
            end = np.log10(table["longest_run"].max())
            panel.plot(end, np.interp(end, x, y), "x", color=styles[name]["color"], ms=5)
        panel.set(xlim=(0, np.log10(longest) + _DECADES_OF_RESTARTS), ylim=(-0.03, 1.03))
        _label_powers(panel.xaxis)
    return figure


def convergence_figure(runs: Panels[Trials], dimension: int) -> Figure:
    """Plot the median run as a line, in a band from the 10% run to the 90% run."""
    styles = _line_styles_of(runs)
    figure, panels = panel_grid(runs, styles, _EVALUATIONS, "best precision so far")
    longest = max(trials.evaluations.max() for trials in _all_curves(runs))
    moments = np.unique(np.geomspace(1, longest, 150).round())
    x = np.log10(moments / dimension)
    for title, panel in panels.items():
        for place, (name, trials) in enumerate(runs[title].items()):
            low, median, high = (convergence(trials, share, moments) for share in (0.1, 0.5, 0.9))
            shown = moments <= trials.evaluations.max()
            shown[np.argmin(shown)] = True  # the step that ends the longest run
            shade = {"color": styles[name]["color"], "alpha": 0.13, "lw": 0}
            panel.fill_between(x[shown], low[shown], high[shown], **shade)
            panel.plot(x[shown], median[shown], markevery=(4 * place, 32), lw=0.9, **styles[name])
        panel.set(xlim=(x[0], x[-1] + 0.05), ylim=(LOG_TARGETS[-1] - 0.3, LOG_TARGETS[0] + 0.5))
        _label_powers(panel.xaxis)
        _label_powers(panel.yaxis)
    return figure


def convergence(trials: Trials, share: float, moments: Floats) -> Floats:
    """Return the exponent of the last target that this share of the runs reached by each moment."""
    reached = np.searchsorted(order_statistic(trials.hitting_times, share), moments, side="right")
    return LOG_TARGETS[0] + (LOG_TARGETS[1] - LOG_TARGETS[0]) * (reached - 1)


def ert_figure(erts: Panels[Floats], dimension: int, label: str = "ERT") -> Figure:
    """Plot the ERT against the target. Each curve has the ERT of all 51 targets."""
    curves = {
        title: {name: pd.Series(ert / dimension, LOG_TARGETS) for name, ert in by_name.items()}
        for title, by_name in erts.items()
    }
    figure, panels = _runtime_panels(curves, "target precision", f"{label} / dimension", 10)
    for panel in panels:
        panel.set_xlim(LOG_TARGETS[0] + 0.2, LOG_TARGETS[-1] - 0.3)
        _label_powers(panel.xaxis)
        panel.set_xticks(range(2, -9, -2) if len(panels) <= 4 else range(0, -9, -4))
    return figure


def scaling_figure(erts: Panels[pd.Series]) -> Figure:
    """Plot the ERT of one target against the dimension. A level line means linear scaling."""
    curves = {
        title: {name: (ert / ert.index).rename(np.log10) for name, ert in by_name.items()}
        for title, by_name in erts.items()
    }
    dimensions = sorted({dimension for ert in _all_curves(erts) for dimension in ert.index})
    figure, panels = _runtime_panels(curves, "dimension", "ERT / dimension", 1)
    for panel in panels:
        panel.set_xticks(np.log10(dimensions), map(str, dimensions))
        panel.set_xlim(np.log10(dimensions[0]) - 0.05, np.log10(dimensions[-1]) + 0.05)
    return figure


def _runtime_panels(
    curves: Panels[pd.Series], x_label: str, y_label: str, marked_every: int
) -> tuple[Figure, list[Axes]]:
    """Plot runtimes on a log scale, and infinite ones in a band above it, one lane each."""
    styles = _line_styles_of(curves)
    figure, panels = panel_grid(curves, styles, x_label, y_label)
    logs = np.log10(np.concatenate(_all_curves(curves)))
    finite = logs[np.isfinite(logs)]
    bottom, top = finite.min(initial=0) - 0.1, finite.max(initial=1) + 0.2
    band = _NEVER_HEIGHT * (top - bottom)
    lanes = dict(zip(styles, np.linspace(top, top + band, len(styles) + 2)[1:], strict=False))
    decades = range(0, int(top) + 1, 1 if top < 4 or len(panels) <= 4 else 2)
    for title, panel in panels.items():
        panel.axhspan(top, top + band, color="#ececec", lw=0, zorder=1.5)
        for place, (name, curve) in enumerate(curves[title].items()):
            y, never = np.log10(curve.to_numpy()), np.isinf(curve.to_numpy())
            marks = (place % marked_every, marked_every)
            y[never] = np.nan
            panel.plot(curve.index, y, markevery=marks, lw=0.9, **styles[name])
            lane = np.full(never.sum(), lanes[name])
            small: LineStyle = styles[name] | {"ms": 2, "lw": 0.7 * (marked_every > 1)}
            panel.plot(curve.index[never], lane, markevery=marked_every, **small)
        panel.set_yticks([*decades, top + band / 2], [*map(_power, decades), NEVER])
        panel.set_ylim(bottom, top + band)
    return figure, list(panels.values())


def _all_curves(curves: Panels[T]) -> list[T]:
    return [curve for by_name in curves.values() for curve in by_name.values()]


def _line_styles_of(curves: Panels[Any]) -> dict[str, LineStyle]:
    return line_styles(name for by_name in curves.values() for name in by_name)


def _label_powers(axis: Any) -> None:
    """Label an axis of exponents as powers of ten. Real log axes draw several times slower."""
    axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 10]))
    axis.set_major_formatter(lambda exponent, _: _power(exponent))


def _power(exponent: float) -> str:
    return f"$10^{{{exponent + 0:g}}}$"
