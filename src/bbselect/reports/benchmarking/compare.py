"""Defines `bb.compare`, which gives the benchmarking report's tables and figures in Python."""

from collections.abc import Callable, Sequence
from functools import cached_property
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import pandas as pd
from matplotlib.figure import Figure

from bbselect.assessment.comparison import Comparison, Options, RankedBy
from bbselect.assessment.given_runs import as_benchmark_runs
from bbselect.assessment.suite_results import SuiteResults, suite_results
from bbselect.errors import InputError, check_whole, unknown
from bbselect.formats.virtual_bests import read_virtual_bests
from bbselect.reports.benchmarking.answers import answers_section
from bbselect.reports.benchmarking.sections import TITLE, comparison_sections
from bbselect.reports.page import Answer, Section, drawings
from bbselect.reports.rendering import notebook_frame, render_page
from bbselect.reports.style import laid_out

_TARGETS = (1.0, 1e-2, 1e-5, 1e-8)
_SCALING_TARGET = 1e-2
_MOST_PANELS_IN_NOTEBOOK = 6  # with more functions, a cell would take long to show them all


def compare(
    runs: pd.DataFrame,
    *,
    focus: str | None = None,
    measure: RankedBy | None = None,
    budget_factor: int | None = None,
) -> "ComparisonReport":
    """Compare optimizers by their runs: rank them, test their differences, and draw their results.

    Args:
        runs: What `benchmark` returns, or the catalog's `benchmark_runs`.
        focus: The optimizer to set against each other one. By default it is the one that leads.
        measure: Ranks by `aocc`, or by the final `precision`. The default is AOCC, unless more than
            a quarter of the runs reach no target, so that their AOCC is zero.
        budget_factor: The evaluations per dimension that count for the ranking. By default, as
            many as every optimizer had.

    Returns:
        The report. Printing it gives its answers, and a notebook shows it as a page.

    Raises:
        ValueError: If an argument cannot be used, or the runs cannot be compared with each other.

    Examples:
        >>> problems = bb.suite("bbob", dimensions=2, functions=[1, 2], instances=[1, 2])
        >>> runs = bb.benchmark(problems, ["modcma", "MultiBFGS"], runs=5, budget_factor=500)
        >>> report = bb.compare(runs, focus="MultiBFGS")
        >>> print(report)
        Which optimizer is best in 2d, on these 2 functions and within ... evaluations?
        MultiBFGS is best: ... MultiBFGS needs ... times fewer evaluations than modcma (...
        >>> report.versus[["rival", "wins", "ties", "losses"]]
            rival  wins  ties  losses
        0  modcma     2     0       0
    """
    if measure not in (None, *get_args(RankedBy)):
        raise unknown("measure", str(measure), get_args(RankedBy))
    if budget_factor is not None:
        check_whole("budget_factor", budget_factor, least=1)
    if not isinstance(focus, str | None):
        raise InputError(f"focus must be a name from the column `algorithm`, not {focus!r}.")
    table = as_benchmark_runs(runs)
    bests = read_virtual_bests(set(table["suite"].unique()))
    suites = suite_results(table, Options(focus, measure, budget_factor), bests)
    if not any(suite.comparisons for suite in suites):
        raise InputError("There is no function that all of these optimizers ran on.")
    return ComparisonReport(suites)


class ComparisonReport:
    """The tables, tests and figures of `compare`. Each is computed when it is first asked for.

    Every table starts with the columns `suite` and `dimension`, and is of the lowest outlier level.
    docs/comparing.md describes the other columns.
    """

    def __init__(self, suites: Sequence[SuiteResults]) -> None:
        self._suites = suites

    @property
    def ranking(self) -> pd.DataFrame:
        """A row for each optimizer, from the highest score down."""
        return self._table(lambda it: it.ranking)

    @property
    def versus(self) -> pd.DataFrame:
        """One optimizer against each rival: its lead, effect size, p-value and speedup."""
        return self._table(lambda it: it.versus)

    @property
    def friedman(self) -> pd.DataFrame:
        """Friedman's test, wherever there are at least three optimizers and three functions."""
        return self._table(lambda it: pd.DataFrame(filter(None, [it.scores.friedman])))

    def at_targets(self, precisions: float | Sequence[float] = _TARGETS) -> pd.DataFrame:
        """Return the ERT of each optimizer on each function, for these targets."""
        return self._table(lambda it: it.at_targets(_positive("precisions", precisions)))

    def at_budgets(self, evaluations: int | Sequence[int] | None = None) -> pd.DataFrame:
        """Return the median precision of each optimizer on each function, after these budgets."""
        budgets = None if evaluations is None else _positive("evaluations", evaluations)
        return self._table(lambda it: it.at_budgets(budgets or it.budgets))

    @property
    def figure_names(self) -> list[str]:
        return list(drawings(self._sections))

    def figure(self, name: str) -> Figure:
        """Draw one of `figure_names` as a matplotlib figure."""
        if name not in (by_name := drawings(self._sections)):
            raise unknown("figure", str(name), by_name)
        with laid_out(by_name[name]) as figure:
            return figure

    def save(self, path: str | PathLike[str]) -> None:
        """Write the whole report as one HTML file."""
        file = Path(path).expanduser()
        if file.suffix.lower() not in (".html", ".htm") or not file.parent.is_dir():
            raise InputError(f"{file} must be an .html file in a folder that exists.")
        file.write_text(render_page(TITLE, self._sections), encoding="utf-8")

    def __repr__(self) -> str:
        answers = (it for it in answers_section(self._suites).blocks if isinstance(it, Answer))
        return "\n\n".join(f"{it.question}\n{it.text}" for it in answers)

    def _repr_html_(self) -> str:
        panels = sum(len(it.functions) for suite in self._suites for it in suite.comparisons)
        if panels <= _MOST_PANELS_IN_NOTEBOOK:
            return notebook_frame(render_page(TITLE, self._sections))
        sections = comparison_sections(self._suites, _TARGETS, _SCALING_TARGET, by_function=False)
        lead = "The report's save() adds the figures of each function to this page."
        return notebook_frame(render_page(TITLE, sections, lead=lead))

    @cached_property
    def _sections(self) -> list[Section]:
        return comparison_sections(self._suites, _TARGETS, _SCALING_TARGET)

    def _table(self, part: Callable[[Comparison], pd.DataFrame]) -> pd.DataFrame:
        parts = {
            (suite.name, it.dimension): part(it)
            for suite in self._suites
            for it in suite.comparisons
        }
        labels = ["suite", "dimension"]
        return pd.concat(parts, names=labels).reset_index(labels).reset_index(drop=True)


def _positive(name: str, given: Any) -> list[Any]:
    numbers = list(given) if pd.api.types.is_list_like(given) else [given]
    if not numbers or not all(isinstance(it, Real) and float(it) > 0 for it in numbers):
        raise InputError(f"{name} must be one or more positive numbers, not {given!r}.")
    return numbers
