"""The figures of the transfer study."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bbselect.reports.study import panels
from bbselect.reports.style import (
    GREY,
    new_figure,
    safe_label,
)
from bbselect.selection.transfer.design import RELATED, TOGETHER, TRAINING

_ASTERISKS = {TRAINING: "*", RELATED: "**"}
_DARK_CELL = 0.6  # from this share on, a cell's text is white


def draw_matrix(cells: pd.DataFrame) -> Figure:
    """Draw a heat map of training suites by test suites for each selector."""
    trainings, tests = (pd.Index(cells[name].unique()) for name in ("trained_on", "tested_on"))
    selectors = cells.groupby("selector", sort=False)
    figure = new_figure(0.3 + selectors.ngroups * (0.65 + 0.45 * len(trainings)))
    grid = figure.subplots(selectors.ngroups, squeeze=False)[:, 0]
    for panel, (selector, rows) in zip(grid, selectors, strict=True):
        closed = rows.pivot(index="trained_on", columns="tested_on", values="gap_closed")
        mesh = panels.heatmap(panel, 100 * closed.reindex(trainings, columns=tests).to_numpy(), 100)
        for row in rows.itertuples():
            place = tests.get_loc(row.tested_on), trainings.get_loc(row.trained_on)
            _write_cell(panel, place, row, font_size=min(7.5, 45 / len(tests)))
        # The held-out suites have the SBS of the whole training set, and the others of a part.
        sbs = rows.sort_values("relation").groupby("trained_on")["sbs"].last()
        names = [f"{_label(it)}\n(SBS: {safe_label(sbs.get(it, ''), 22)})" for it in trainings]
        panel.set_xticks(range(len(tests)), list(map(_label, tests)))
        panel.set_yticks(range(len(trainings)), names)
        panel.set(title=safe_label(selector), ylabel="Trained on")
    grid[-1].set_xlabel("Tested on")
    figure.colorbar(mesh, ax=grid, label="Gap closed (%)", extend="min", aspect=35, pad=0.02)
    return figure


def _label(suites: str) -> str:
    return f" {TOGETHER}\n".join(safe_label(suite, 16) for suite in suites.split(TOGETHER))


def _write_cell(panel: Axes, place: tuple[int, int], row: Any, font_size: float) -> None:
    text = "n/a" if np.isnan(row.gap_closed) else f"{100 * row.gap_closed:z.0f}"
    text += _ASTERISKS.get(row.relation, "")
    if not np.isnan(row.low):
        text += f"\n({100 * row.low:z.0f} to {100 * row.high:z.0f})"
    colour = "white" if abs(row.gap_closed) > _DARK_CELL else "black"
    style: dict[str, Any] = {"color": colour, "fontsize": font_size, "ha": "center", "va": "center"}
    panel.text(*place, text.replace("-", "−"), in_layout=False, **style)
    if row.low > 0:
        corner = place[0] - 0.47, place[1] - 0.44
        panel.add_patch(Rectangle(corner, 0.94, 0.88, fill=False, linewidth=1.1))


def draw_remoteness(choices: pd.DataFrame, measure: str) -> Figure:
    """Draw a dot for each test problem, in a panel for each selector and its training suites."""
    selectors, trainings = (choices[name].unique() for name in ("selector", "trained_on"))
    figure = new_figure(0.7 + 1.9 * len(selectors))
    colours = panels.colour_key(figure, choices["suite"])
    grid = figure.subplots(len(selectors), len(trainings), sharex=True, sharey=True, squeeze=False)
    for panel, (selector, training) in zip(grid.flat, product(selectors, trainings), strict=True):
        rows = choices[(choices["selector"] == selector) & (choices["trained_on"] == training)]
        panel.axhline(0, color=GREY, linewidth=0.6)
        panel.axvline(1, color=GREY, linewidth=0.6, linestyle=":")
        for suite, colour in colours.items():
            part = rows[rows["suite"] == suite]
            gain = part["selector_aocc"] - part["sbs_aocc"]
            panels.dots(panel, part["remoteness"], gain, colour, scale=0.8)
            if part["remoteness"].notna().any():
                top = {"transform": panel.get_xaxis_transform(), "markersize": 4}
                panel.plot(part["remoteness"].median(), 0.98, "v", color=colour, **top)
        panel.set_title(f"{safe_label(selector, 24)}, trained on\n{safe_label(training, 30)}")
    figure.supxlabel("Distance to the nearest training problem (1 is usual for a new function)")
    figure.supylabel(f"Gain in {measure} over the SBS")
    return figure
