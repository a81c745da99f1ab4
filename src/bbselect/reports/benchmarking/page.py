"""Put the sections of the benchmarking report together as one page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from bbselect.assessment.comparison import Options
from bbselect.assessment.given_runs import as_benchmark_runs
from bbselect.assessment.run_table import LOADED
from bbselect.assessment.suite_results import suite_results
from bbselect.problems.table import MA_BBOB
from bbselect.reports.benchmarking.loaded_section import loaded_section
from bbselect.reports.benchmarking.sections import TITLE, comparison_sections
from bbselect.reports.least_values import on_least_values
from bbselect.reports.page import Section, Table, settings_section
from bbselect.reports.rendering import render_page
from bbselect.reports.style import Figures
from bbselect.reports.wording import counted, joined

_REPORT_SETTINGS = ("targets", "scaling_target", "comparison")  # these apply to loaded results too


def write_sections(
    runs: pd.DataFrame,
    settings: Mapping[str, Any],
    versions: Mapping[str, str],
    listed: pd.DataFrame | None,
    virtual_bests: pd.DataFrame | None,
) -> list[Section]:
    """Write the report from top to bottom. `settings` are the `benchmarking` parameters."""
    is_loaded = runs["engine"] == LOADED
    if is_loaded.all():
        settings = {name: settings[name] for name in _REPORT_SETTINGS}
    loaded = loaded_section(runs[is_loaded])
    suites = suite_results(
        as_benchmark_runs(runs), Options(**settings["comparison"]), virtual_bests
    )
    return [
        *comparison_sections(suites, settings["targets"], settings["scaling_target"]),
        loaded,
        _own_runs_section(runs[~is_loaded], listed),
        settings_section({"benchmarking": settings}, versions),
    ]


def compose_loaded_page(sections: Iterable[Section], figures: Figures) -> str:
    """Write the page for results that were all loaded from logs."""
    lead = "These results were loaded from logs; no optimizer was run."
    return render_page(TITLE, sections, figures, lead)


def compose_page(
    sections: Iterable[Section],
    figures: Figures,
    *,
    suites: Sequence[str],
    budget_factor: int,
    runs: int,
) -> str:
    """Write the page, under an introduction that describes our runs. The last two are counts."""
    lead = (
        f"Our runs are on {joined(suites)}, with {budget_factor:,} evaluations per dimension and "
        f"{counted(runs, 'run')} on each instance of a function."
    )
    if MA_BBOB in suites:
        lead += " MA-BBOB rescales the BBOB functions, so its targets are not those of bbob."
    return render_page(TITLE, sections, figures, lead)


def _own_runs_section(runs: pd.DataFrame, listed: pd.DataFrame | None) -> Section:
    if runs.empty:
        return Section("Our runs")
    problem = ["dimension", "function", "instance"]
    runs = runs.assign(problem=runs.groupby(problem).ngroup())
    counts = runs.groupby(["suite", "algorithm", "engine"], as_index=False).agg(
        problems=("problem", "nunique"), runs=("run", "size"), evaluations=("evaluations", "sum")
    )
    table = Table(
        counts.rename(columns={"algorithm": "optimizer"}),
        "The runs in all dimensions and at all outlier levels together",
        {"problems": ",", "runs": ",", "evaluations": ","},
    )
    if listed is None or listed.empty:
        return Section("Our runs", [table])
    numbered = listed.rename(columns={"suite_function": "function"})
    notes = on_least_values(numbered, runs, ["suite", *problem])
    return Section("Our runs", [table, *notes], notes)
