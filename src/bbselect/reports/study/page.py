"""Put the sections of the study's report together as one page."""

from collections.abc import Iterable, Mapping

import pandas as pd

from bbselect.reports.page import Section, render_page
from bbselect.reports.study import views
from bbselect.reports.wording import GAP_DEFINITION, counted, dimension_name, joined, percent

_TITLE = "Which optimizer to use, and which problems to learn that from"


def compose_page(
    sections: Iterable[Section],
    figures: Mapping[str, bytes],
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    *,
    runs: int,
    bbob_runs: int,
    budget_factor: int,
    outlier_level: float,
) -> str:
    """Write the page, under an introduction that says what was measured and how."""
    counts = problems.groupby("dimension").size()
    scope = joined(
        f"{counted(n, 'problem')} in {dimension_name(dimension)}" for dimension, n in counts.items()
    )
    measure = (
        f"area over the convergence curve (AOCC), as a mean of {counted(runs, 'run')} "
        f"({bbob_runs} on BBOB) of {budget_factor:,} evaluations per dimension"
    )
    if outlier_level:
        measure += f", of which {percent(outlier_level)} were outliers"
    if views.is_imported(performance):
        measure = f"{views.measure(performance)}, as imported"
    lead = (
        f"Everything here is computed from this run's {scope}. "
        f"Performance is the {measure}; higher is better. {GAP_DEFINITION}"
    )
    return render_page(_TITLE, sections, figures, lead)
