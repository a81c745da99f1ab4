"""Put the sections of the study's report together as one page."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from bbselect.assessment.measures import FAILURE_PENALTY, Measure
from bbselect.reports.page import Section
from bbselect.reports.rendering import render_page
from bbselect.reports.study import views
from bbselect.reports.study.terms import PAPER
from bbselect.reports.style import Figures
from bbselect.reports.wording import counted, dimension_name, joined, percent

_TITLE = "Which optimizer to use"
_MEASURES = {
    "aocc": "area over the convergence curve (AOCC), as a mean of",
    "ert": "negated log10 of the expected runtime (ERT) to a precision of {target:.2g}, from",
    "precision": "negated log10 of the final precision, as a mean of",
}


def compose_page(
    sections: Iterable[Section],
    figures: Figures,
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    *,
    runs: int,
    bbob_runs: int,
    measure: Measure,
    outlier_level: float,
) -> str:
    """Write the page, under an introduction that says what was measured and how."""
    every, scored = _counts(problems), _counts(performance)
    scope = f"This run has {every}, and follows the method of {PAPER}."
    if scored != every:
        scope += f" The optimizers and selectors are scored on {scored}."
    on_bbob = f" ({bbob_runs} on BBOB)" if bbob_runs != runs else ""
    score = (
        f"{_MEASURES[measure.name].format(target=measure.target)} {counted(runs, 'run')}{on_bbob} "
        f"{'cut off at' if measure.is_cut else 'of'} "
        f"{measure.budget_factor:,} evaluations per dimension"
    )
    if outlier_level:
        score += f", of which {percent(outlier_level)} were outliers"
    if views.is_imported(performance):
        score = f"{views.measure(performance)}, as imported"
    lead = (
        f"{scope} "
        f"Performance is the {score}; higher is better. {_failures(performance)}"
        "A range in brackets is a 95% interval."
    )
    return render_page(_TITLE, sections, figures, lead)


def _counts(table: pd.DataFrame) -> str:
    counts = table.groupby("dimension")["problem"].nunique()
    if len(counts) > 1 and counts.nunique() == 1:
        places = joined(map(dimension_name, counts.index))
        return f"{counted(counts.iloc[0], 'problem')} each in {places}"
    return joined(f"{counted(n, 'problem')} in {dimension_name(d)}" for d, n in counts.items())


def _failures(performance: pd.DataFrame) -> str:
    """Say how often the ERT is infinite, if it is the measure, and what stands in for it."""
    if "ert" not in performance or not (share := np.isinf(performance["ert"]).mean()):
        return ""
    return (
        f"For {percent(share)} of the pairs of optimizer and problem no run reached the target. "
        f"Their ERT counts as {FAILURE_PENALTY} times the budget of all their runs. "
    )
