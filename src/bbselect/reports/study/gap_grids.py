"""The grids of Figures 7 and 8, which show the gap closed by training set and test set."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bbselect.reports.study import panels, views
from bbselect.reports.style import new_figure, safe_label
from bbselect.reports.wording import display_name
from bbselect.selection.instances import UNSEEN

_MOST_COLUMNS_WITH_NUMBERS = 36
_WIDTH_OF_A_NAME = 0.1  # as a share of the axis
_SLANTED: dict[str, Any] = {"rotation": 35, "ha": "left", "rotation_mode": "anchor"}
_DARK_CELL = 60  # from this percentage on, a cell's number is written in white


@dataclass(frozen=True)
class GapGrid:
    """Tables of training sets by test sets, each labelled by method and repetition or size."""

    closed: pd.DataFrame  # the mean of the defined values, or NaN if there is none
    tests: pd.DataFrame  # the number of tests, whether their result is defined or not


def without_own_set(results: pd.DataFrame) -> pd.DataFrame:
    """Leave out the tests on exactly the problems that the selector was trained on."""
    overlap = results["overlap"]
    return results[(overlap != results["train_size"]) | (overlap != results["test_size"])]


def by_set(results: pd.DataFrame, size: int) -> GapGrid:
    """Return the grid of the single sets of one size, by method and repetition."""
    is_shown = (results["test_size"] == size) | (results["test_method"] == UNSEEN)
    return _grid(results[(results["train_size"] == size) & is_shown], "repetition")


def by_size(results: pd.DataFrame) -> GapGrid:
    """Return the grid of the means over all repetitions, by method and size."""
    return _grid(without_own_set(results), "size")


def _grid(results: pd.DataFrame, part: str) -> GapGrid:
    train, test = (["train_method", f"train_{part}"], ["test_method", f"test_{part}"])
    # How many problems are unseen depends on the training set; they share one column.
    results = results.assign(**{test[1]: results[test[1]].mask(results[test[0]] == UNSEEN, 0)})
    cells = results.groupby([*train, *test])["gap_closed"]
    closed, tests = cells.mean().unstack(test), cells.size().unstack(test, fill_value=0)
    rows, columns = (sorted(labels, key=_order) for labels in closed.axes)
    return GapGrid(closed.loc[rows, columns], tests.loc[rows, columns])


def _order(label: tuple[str, int]) -> tuple[object, ...]:
    method, place = label
    return method == UNSEEN, views.method_order(method), place


def draw_grid(grid: GapGrid, part: str) -> Figure:
    """Draw a grid as a heat map. `part` says what the numbers along the axes are."""
    percents = 100 * grid.closed.to_numpy()
    rows, columns = percents.shape
    figure = new_figure(max(2.6, 1.3 + rows * min(0.36, 5.4 / columns)))
    panel = figure.subplots()
    cells = panels.heatmap(panel, percents, limit=100)
    is_tested = grid.tests.to_numpy() > 0
    if columns <= _MOST_COLUMNS_WITH_NUMBERS:
        _write_numbers(panel, percents, is_tested)
    _label_blocks(panel, "x", grid.closed.columns)
    _label_blocks(panel, "y", grid.closed.index)
    panel.set(xlabel=f"Tested on (method and {part})", ylabel=f"Trained on (method and {part})")
    figure.colorbar(cells, label="Gap closed (%)", extend="min", aspect=35, fraction=0.03, pad=0.02)
    return figure


def _write_numbers(panel: Axes, percents: np.ndarray, is_tested: np.ndarray) -> None:
    size = min(7.5, 115 / percents.shape[1])
    for (row, column), value in np.ndenumerate(percents):
        panel.text(
            *(column, row, _cell_text(value) if is_tested[row, column] else "–"),
            color="white" if abs(value) > _DARK_CELL else "black",
            fontsize=size,
            ha="center",
            va="center_baseline",
            in_layout=False,
        )


def _cell_text(percent: float) -> str:
    if np.isnan(percent):
        return "n/a"
    return ("≪0" if round(percent) < -999 else f"{percent:z.0f}").replace("-", "−")


def _label_blocks(panel: Axes, axis: str, labels: pd.MultiIndex) -> None:
    """Put the numbers on one side, the methods on the other, and a line between two methods."""
    is_x = axis == "x"
    centres, names, start = [], [], 0
    for method, members in groupby(labels.get_level_values(0)):
        count = len(list(members))
        if start:
            (panel.axvline if is_x else panel.axhline)(start - 0.5, color="black", linewidth=0.7)
        centres.append(start + (count - 1) / 2)
        names.append(safe_label(display_name(method), 16))
        start += count
    numbers = [f"{place:,}" if place else "all" for _, place in labels]
    near = panel.xaxis if is_x else panel.yaxis
    near.set_ticks(range(len(labels)), numbers, fontsize=min(7, 150 / len(labels)))
    far = panel.secondary_xaxis("top") if is_x else panel.secondary_yaxis("right")
    is_tight = np.diff(centres).min(initial=np.inf) < _WIDTH_OF_A_NAME * len(labels)
    far.set_ticks(centres, names, fontsize=8, **(_SLANTED if is_x and is_tight else {}))
    far.tick_params(length=0)
    far.spines[:].set_visible(False)
