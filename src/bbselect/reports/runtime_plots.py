"""COCO's plots of runtimes. Each takes its curves by panel title, and then by optimizer."""

from collections.abc import Iterable, Mapping
from itertools import cycle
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
from bbselect.assessment.suite_descriptions import SuiteDescription
from bbselect.optimizers.registry import CLASSICS
from bbselect.reports.style import colour, marker, new_figure, safe_label
from bbselect.reports.wording import NEVER

T = TypeVar("T")
Panels = Mapping[str, Mapping[str, T]]
LineStyle = dict[str, Any]
Styles = Mapping[str, LineStyle]

_USUAL_SUITE = SuiteDescription()
_DECADES_OF_RESTARTS = 2  # how far an ECDF is drawn beyond the longest run
_NEVER_HEIGHT = 0.24  # the height of the grey band, as a share of the finite range
_LEGEND_COLUMNS = 4
_ROW_HEIGHTS = {1: 3.0, 2: 2.3, 3: 1.9, 4: 1.4}  # in inches, by the number of columns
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


def reference_styles(names: Iterable[str]) -> dict[str, LineStyle]:
    """Draw virtual bests as broad pale lines behind the optimizers."""
    shades = cycle(("#d9c9a3", "#bcc6cf", "#d8bfd8"))
    return {name: {"color": next(shades), "lw": 2.6, "zorder": 1.8} for name in names}


def panel_grid(
    titles: Iterable[str], styles: Styles, x_label: str, y_label: str, columns: int = 0
) -> tuple[Figure, dict[str, Axes]]:
    """Make a grid of panels that share their axis labels and one legend."""
    titles = list(titles)
    if not columns:
        columns = 2 if len(titles) == 4 else min(len(titles), 3 if len(titles) <= 9 else 4)
    rows = ceil(len(titles) / columns)
    legend_height = 0.17 * ceil(len(styles) / _LEGEND_COLUMNS)
    figure = new_figure(rows * _ROW_HEIGHTS[min(columns, 4)] + legend_height + 0.4)
    panels = {}
    for place, title in enumerate(titles):
        panel = panels[title] = figure.add_subplot(rows, columns, place + 1)
        panel.set_title(safe_label(title, 28 if columns < 4 else 22), pad=3, y=1)
        panel.grid()
        for axis in panel.xaxis, panel.yaxis:
            axis.set_label_coords(0.5, 0.5)  # or each draw measures all ticks for an empty label
        panel.tick_params(labelleft=place % columns == 0)
        panel.tick_params(labelbottom=place + columns >= len(titles))
    handles = [Line2D([], [], label=safe_label(name), **look) for name, look in styles.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=_LEGEND_COLUMNS)
    figure.supxlabel(x_label)
    figure.supylabel(y_label)
    return figure, panels


def ecdf_figure(
    curves: Panels[pd.DataFrame],
    styles: Styles | None = None,
    suite: SuiteDescription = _USUAL_SUITE,
    columns: int = 0,
) -> Figure:
    """Plot runtime distributions, each given as an `ecdf_table`.

    A cross marks the longest run. To its right, the curve comes from simulated restarts.
    """
    styles = styles or _line_styles_of(curves)
    labels = f"{suite.evaluations} / dimension", "share of runs and targets reached"
    figure, panels = panel_grid(curves, styles, *labels, columns)
    longest = np.nanmax([table["longest_run"].iloc[0] for table in all_curves(curves)])
    for title, panel in panels.items():
        crosses = []
        for place, (name, table) in enumerate(curves[title].items()):
            x, y = np.log10(table["budget_factor"].to_numpy()), table["reached"].to_numpy()
            look: LineStyle = {"lw": 1, **styles[name]}
            panel.plot(x, y, markevery=(3 * place % 24, 24), **look)
            end = np.log10(table["longest_run"].max())
            crosses.append((end, np.interp(end, x, y)))
        colours = [styles[name]["color"] for name in curves[title]]
        ends, heights = np.transpose(crosses)
        panel.scatter(ends, heights, s=25, c=colours, marker="x", lw=1, zorder=3)
        panel.set(xlim=(0, np.log10(longest) + _DECADES_OF_RESTARTS), ylim=(-0.03, 1.03))
        label_powers(panel.xaxis)
    return figure


def ert_figure(
    erts: Panels[Floats],
    dimension: int,
    label: str = "ERT",
    styles: Styles | None = None,
    suite: SuiteDescription = _USUAL_SUITE,
) -> Figure:
    """Plot the ERT against the target. Each curve has the ERT of all of the suite's targets."""
    x = suite.targets.exponents
    curves = {
        title: {name: pd.Series(ert[: len(x)] / dimension, x) for name, ert in by_name.items()}
        for title, by_name in erts.items()
    }
    labels = f"target {suite.precision}", f"{label} / dimension"
    figure, panels = _runtime_panels(curves, styles, *labels, 10)
    for panel in panels:
        panel.set_xlim(x[0] + 0.2, x[-1] - 0.3)
        label_powers(panel.xaxis)
        panel.set_xticks(x[x % (2 if len(panels) <= 4 else 4) == 0])
    return figure


def scaling_figure(erts: Panels[pd.Series], styles: Styles | None = None) -> Figure:
    """Plot the ERT of one target against the dimension. A level line means linear scaling."""
    curves = {
        title: {name: (ert / ert.index).rename(np.log10) for name, ert in by_name.items()}
        for title, by_name in erts.items()
    }
    dimensions = sorted({dimension for ert in all_curves(erts) for dimension in ert.index})
    figure, panels = _runtime_panels(curves, styles, "dimension", "ERT / dimension", 1)
    for panel in panels:
        panel.set_xticks(np.log10(dimensions), map(str, dimensions))
        panel.set_xlim(np.log10(dimensions[0]) - 0.05, np.log10(dimensions[-1]) + 0.05)
    return figure


def _runtime_panels(
    curves: Panels[pd.Series], styles: Styles | None, x_label: str, y_label: str, marked_every: int
) -> tuple[Figure, list[Axes]]:
    """Plot runtimes on a log scale, and infinite ones in a band above it, one lane each."""
    styles = styles or _line_styles_of(curves)
    figure, panels = panel_grid(curves, styles, x_label, y_label)
    logs = np.log10(np.concatenate(all_curves(curves)))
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
            look: LineStyle = {"lw": 0.9, **styles[name]}
            panel.plot(curve.index, y, markevery=marks, **look)
            if never.any():
                lane = np.full(never.sum(), lanes[name])
                small: LineStyle = styles[name] | {"ms": 2, "lw": 0.7 * (marked_every > 1)}
                panel.plot(curve.index[never], lane, markevery=marked_every, **small)
        panel.set_yticks([*decades, top + band / 2], [*map(_power, decades), NEVER])
        panel.set_ylim(bottom, top + band)
    return figure, list(panels.values())


def all_curves(curves: Panels[T]) -> list[T]:
    return [curve for by_name in curves.values() for curve in by_name.values()]


def _line_styles_of(curves: Panels[Any]) -> dict[str, LineStyle]:
    return line_styles(name for by_name in curves.values() for name in by_name)


def label_powers(axis: Any) -> None:
    """Label an axis of exponents as powers of ten. Real log axes draw several times slower."""
    axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 10]))
    axis.set_major_formatter(lambda exponent, _: _power(exponent))


def _power(exponent: float) -> str:
    return f"$10^{{{exponent + 0:g}}}$"
