"""From the sections, which the sibling modules write, to the figures and the page."""

import pandas as pd

from bbselect.pipelines.performance import PerformanceParameters
from bbselect.reports.page import Section, drawings, render_page
from bbselect.reports.study import views
from bbselect.reports.style import Drawing
from bbselect.reports.wording import counted, joined, percent, space

_TITLE = "Which optimizer to use, and which problems to learn that from"
_TERMS = (
    "The single best solver (SBS) has the best mean, and the virtual best solver (VBS) is the best "
    "one on each problem. A selector picks a solver from a problem's features, and is "
    "scored by the share of the gap from SBS to VBS that it closes."
)


def draw_figures(*sections: Section) -> dict[str, Drawing]:
    return drawings(sections)


def compose_report(
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    parameters: PerformanceParameters,
    figures: dict[str, bytes],
    *sections: Section,
) -> str:
    counts = problems.groupby("dimension").size()
    scope = joined(
        f"{counted(n, 'problem')} in {space(dimension)}" for dimension, n in counts.items()
    )
    measure = (
        f"area over the convergence curve (AOCC), as a mean of {counted(parameters.runs, 'run')} "
        f"({parameters.bbob_runs} on BBOB) of {parameters.budget_factor:,} evaluations a dimension"
    )
    if parameters.outlier_level:
        measure += f", of which {percent(parameters.outlier_level)} were outliers"
    if views.is_imported(performance):
        measure = f"{views.measure(performance)}, as imported"
    lead = (
        f"Everything here is computed from this run's {scope}. "
        f"Performance is the {measure}; higher is better. {_TERMS}"
    )
    return render_page(_TITLE, sections, figures, lead)
