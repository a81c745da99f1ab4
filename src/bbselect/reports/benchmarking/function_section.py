"""The section with each function's own results, in all dimensions, with and without outliers."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bbselect.assessment.comparison import Comparison
from bbselect.assessment.suite_results import SuiteResults
from bbselect.reports.benchmarking import verdicts, views
from bbselect.reports.benchmarking.budget_blocks import median_cells
from bbselect.reports.benchmarking.budget_plots import final_precision_figure
from bbselect.reports.page import Block, Heading, Plot, Section, Table
from bbselect.reports.runtime_plots import ecdf_figure
from bbselect.reports.wording import AOCC_FORMAT, runtime_cell

_MOST_COLUMNS = 6


def function_section(suite: SuiteResults, precision: float) -> Section:
    """Give each function a figure and a table, with its ERT for the target `precision`."""
    title, panels = f"{suite.name} by function", _panels(suite)
    functions = {number: name for it in panels.values() for number, name in it.functions.items()}
    if len(functions) * len(panels) <= 1:  # the section of its dimension says it all
        return Section(title)
    results = pd.concat(_results(suite, it, precision) for it in panels.values())
    blocks: list[Block] = []
    for number, name in sorted(functions.items()):
        having = {label: it for label, it in panels.items() if number in it.functions}
        short = f"f{number}" if name.startswith(f"f{number} ") else name
        rows = results.loc[[name]]
        reaches = rows.pop("reaches").mean() > 0.5
        draw = partial(_ecdf_figure if reaches else _precision_figure, suite, having, name)
        what = "Runtime distributions" if reaches else "The median, 10% and 90% run at the budget"
        formats = {"mean AOCC": AOCC_FORMAT, "outlier level": "g"}
        blocks += [
            Heading(name, short),
            *_verdict(having, number),
            Plot(
                f"{suite.name}_f{number}", f"{what} on {name}.{views.shortlist_note(suite)}", draw
            ),
            Table(rows, f"The results on {name}", formats, folded=True, missing=""),
        ]
    return Section(title, blocks)


def _panels(suite: SuiteResults) -> dict[str, Comparison]:
    """Title the comparisons at the lowest outlier level, and then those at the highest."""
    lowest = {f"{it.dimension}d": it for it in suite.comparisons}
    if not suite.by_level:
        return lowest
    first = f"outlier level {suite.levels[0]:g}" if suite.levels[0] else "no outliers"
    return {f"{label}, {first}": it for label, it in lowest.items()} | {
        f"{d}d, outlier level {max(levels):g}": levels[max(levels)]
        for d, levels in suite.by_level.items()
    }


def _verdict(panels: Mapping[str, Comparison], number: int) -> Iterator[str]:
    by_level: dict[str, list[str]] = {}
    for label, it in panels.items():
        if len(it.algorithms) > 1:
            dimension, _, level = label.partition(", ")
            leaders = it.scores.on([list(it.functions).index(number)]).leaders
            best = verdicts.best_or_tied(leaders, it.algorithms)
            by_level.setdefault(level and f" with {level}", []).append(f"In {dimension}: {best}.")
    for level, bests in by_level.items():
        yield f"Which is best{level}? {' '.join(bests)}"


def _results(suite: SuiteResults, comparison: Comparison, precision: float) -> pd.DataFrame:
    """Return the rows of the functions' tables, with the function as their index."""
    (target,) = comparison.targets.within([precision])
    medians = comparison.at_budgets([comparison.budget])
    columns = {
        "dimension": comparison.dimension,
        "outlier level": comparison.runs["outlier_level"].max(),
        "optimizer": medians["algorithm"],
        "mean AOCC": comparison.aocc.by_function.to_numpy().ravel(),
        f"median final {comparison.description.precision}": median_cells(comparison, medians),
        f"ERT to {target:.3g}": list(
            map(runtime_cell, comparison.erts[..., comparison.targets.index(target)].ravel())
        ),
        "reaches": np.isfinite(comparison.erts[..., 0]).ravel(),
    }
    rows = pd.DataFrame(columns).set_axis(medians["function"])
    rows = rows[rows["optimizer"].isin(suite.shown)]
    return rows if suite.by_level else rows.drop(columns="outlier level")


def _ecdf_figure(suite: SuiteResults, panels: Mapping[str, Comparison], title: str) -> Figure:
    curves = {label: views.ecdfs(suite, it, [title]) for label, it in panels.items()}
    styles = views.styles_of(suite, *panels.values(), references=True)
    return ecdf_figure(curves, styles, next(iter(panels.values())).description, _columns(panels))


def _precision_figure(suite: SuiteResults, panels: Mapping[str, Comparison], title: str) -> Figure:
    runs = {label: views.final_precisions(suite, it, title) for label, it in panels.items()}
    styles, first = views.styles_of(suite, *panels.values()), next(iter(panels.values()))
    return final_precision_figure(runs, styles, first.description, _columns(panels))


def _columns(panels: Mapping[str, Comparison]) -> int:
    """Give each dimension a column, so that the outlier levels stand one above the other."""
    dimensions = len({it.dimension for it in panels.values()})
    return dimensions if 1 < dimensions <= _MOST_COLUMNS else 0
