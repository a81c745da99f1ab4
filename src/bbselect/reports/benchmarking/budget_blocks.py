"""The fixed-budget views: how close each optimizer gets."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.assessment.comparison import Comparison
from bbselect.assessment.fixed_budget import has_history, is_exact_at, precisions_at
from bbselect.assessment.suite_results import SuiteResults
from bbselect.reports.benchmarking import verdicts, views
from bbselect.reports.benchmarking.budget_plots import convergence_figure, final_precision_figure
from bbselect.reports.page import Block, Composite, Heading, Table

_MOMENTS = 150
_BUDGETS = "The best optimizer at each budget, by the geometric mean of the runs' {}."
_ROUNDED = (
    "Only a run's last value is stored exactly. Earlier ones are known from the hitting times, so "
    "they are rounded up to a target, by a factor of at most {:.2g}, and are unknown above {:g}."
)
_FINAL = (
    "After {:,} evaluations: the median run, on a bar from the 10% run to the 90% run. Each panel "
    "has its own scale."
)
_CONVERGENCE = (
    "Convergence: the median run, in a band from the 10% run to the 90% run. A line along the top "
    "lies above the scale."
)


def budget_blocks(
    suite: SuiteResults, comparison: Comparison, by_function: bool
) -> Iterator[Block]:
    """Yield the tables, and the figures with a panel for each function if asked."""
    yield Heading(f"Fixed budgets: the {comparison.description.precision} reached", "fixed budgets")
    if not has_history(comparison.runs):
        first, second = comparison.targets.values[:2]
        yield _ROUNDED.format(first / second, first)
    if len(comparison.algorithms) > 1:
        yield _leader_table(comparison)
    if by_function:
        yield from _plots(suite, comparison)
    medians = comparison.at_budgets(comparison.budgets)
    for budget, rows in medians[medians["algorithm"].isin(suite.shown)].groupby("evaluations"):
        cells = rows.assign(cell=median_cells(comparison, rows))
        table = cells.pivot(index="function", columns="algorithm", values="cell")
        table = table.loc[list(comparison.functions.values())].reset_index(allow_duplicates=True)
        caption = f"Median {comparison.description.precision} after {budget:,} evaluations."
        yield Table(table, caption + views.shortlist_note(suite), folded=True)


def median_cells(comparison: Comparison, medians: pd.DataFrame) -> list[Composite | str]:
    """Write the rows of `at_budgets`, each as the value or the bound that is known."""
    targets = comparison.targets

    def cell(precision: float, is_exact: bool) -> Composite | str:
        if not is_exact and np.isinf(precision):
            return f"> {targets.values[0]:g}"
        is_bound = not is_exact or precision <= targets.solved
        text = verdicts.precision_text(precision)
        return f"≤ {text}" if is_bound else Composite(text, precision, {})

    return list(map(cell, medians["precision"], medians["is_exact"]))


def _leader_table(comparison: Comparison) -> Table:
    rows = [
        {
            "evaluations": budget,
            "best": verdicts.best_at(comparison, budget),
            "values": "exact" if is_exact_at(comparison.runs, budget) else "rounded",
            "runs with no known value": np.isinf(comparison.precisions_at(budget)).mean(),
        }
        for budget in comparison.budgets
    ]
    formats = {"evaluations": ",", "runs with no known value": ".0%"}
    return Table(pd.DataFrame(rows), _BUDGETS.format(comparison.description.precision), formats)


def _plots(suite: SuiteResults, comparison: Comparison) -> Iterator[Block]:
    d, titles = comparison.dimension, list(comparison.functions.values())
    look: dict[str, Any] = {
        "styles": views.styles_of(suite, comparison),
        "suite": comparison.description,
    }
    note = views.shortlist_note(suite)
    yield from views.panel_plots(
        f"{suite.name}_precision_{d}d",
        _FINAL.format(comparison.budget) + note,
        titles,
        partial(views.final_precisions, suite, comparison),
        partial(final_precision_figure, **look),
    )
    if not (comparison.has_successes or has_history(comparison.runs)):
        return
    moments = np.unique(np.geomspace(1, comparison.runs["evaluations"].max(), _MOMENTS).round())
    numbers = {title: number for number, title in comparison.functions.items()}

    def descents(title: str) -> dict[str, Floats]:
        runs = comparison.runs[comparison.runs["function"] == numbers[title]]
        return {
            name: np.log10(precisions_at(rows, moments, comparison.targets))
            for name, rows in runs[runs["algorithm"].isin(suite.shown)].groupby("algorithm")
        }

    draw = partial(convergence_figure, budget_factors=moments / d, **look)
    yield from views.panel_plots(
        f"{suite.name}_convergence_{d}d", _CONVERGENCE + note, titles, descents, draw
    )
