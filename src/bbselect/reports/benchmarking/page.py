"""Put the sections of the benchmarking report together as one page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from bbselect.assessment.run_table import LOADED
from bbselect.problems.table import MA_BBOB
from bbselect.reports.benchmarking.loaded_section import loaded_section
from bbselect.reports.benchmarking.outlier_section import outlier_sections
from bbselect.reports.benchmarking.runtime_sections import runtime_sections
from bbselect.reports.least_values import on_least_values
from bbselect.reports.page import Section, Table, settings_section
from bbselect.reports.rendering import render_page
from bbselect.reports.style import Figures
from bbselect.reports.wording import AOCC_DEFINITION, RUNTIME_DEFINITION, counted, joined

_TITLE = "Optimizers by their runtimes"
_RUNTIMES = f"{RUNTIME_DEFINITION} Dimensions and suites are never pooled."
_AOCC = f"{AOCC_DEFINITION} The virtual best solver (VBS) uses the best optimizer on each function."
_REPORT_SETTINGS = ("targets", "scaling_target")  # the only ones that apply to loaded results


def write_sections(
    runs: pd.DataFrame,
    settings: Mapping[str, Any],
    versions: Mapping[str, str],
    listed: pd.DataFrame | None,
) -> list[Section]:
    """Write the report from top to bottom. `settings` are the `benchmarking` parameters."""
    is_loaded = runs["engine"] == LOADED
    if is_loaded.all():
        settings = {name: settings[name] for name in _REPORT_SETTINGS}
    return [
        loaded_section(runs[is_loaded]),
        *outlier_sections(runs),
        *runtime_sections(runs, settings["targets"], settings["scaling_target"]),
        _own_runs_section(runs[~is_loaded], listed),
        settings_section({"benchmarking": settings}, versions),
    ]


def compose_loaded_page(sections: Iterable[Section], figures: Figures) -> str:
    """Write the page for results that were all loaded from logs."""
    lead = f"These results were loaded from logs; no optimizer was run. {_RUNTIMES}"
    return render_page(_TITLE, sections, figures, lead)


def compose_page(
    sections: Iterable[Section],
    figures: Figures,
    *,
    suites: Sequence[str],
    budget_factor: int,
    runs: int,
    outlier_levels: int,
) -> str:
    """Write the page, under an introduction that describes our runs. The last three are counts."""
    title = _TITLE
    lead = (
        f"Our runs are on {joined(suites)}, with {budget_factor:,} evaluations per dimension. Each "
        f"optimizer has {counted(runs, 'run')} on each instance of a function. The ranking can "
        "change with the budget."
    )
    if MA_BBOB in suites:
        lead += " MA-BBOB rescales the BBOB functions, so its targets are not those of bbob."
    lead += f" {_RUNTIMES}"
    if outlier_levels > 1:
        title += ", at several levels of outliers"
        lead += f" {_AOCC}"
    return render_page(title, sections, figures, lead)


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
