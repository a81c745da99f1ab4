"""From the sections, which the sibling modules write, to the figures and the page."""

import pandas as pd

from bbselect.pipelines.reporting.wording import counted, joined
from bbselect.reports.page import Section, drawings, render_page
from bbselect.reports.style import Drawing

_TITLE = "Which optimizer to use, and which problems to learn that from"
_TERMS = (
    "Performance is the area over the convergence curve (AOCC); higher is better. "
    "The single best solver (SBS) has the best mean, and the virtual best solver (VBS) is the best "
    "one on each problem. A selector picks a solver from a problem's landscape features, and is "
    "scored by the share of the gap from SBS to VBS that it closes."
)


def draw_figures(*sections: Section) -> dict[str, Drawing]:
    return drawings(sections)


def compose_report(problems: pd.DataFrame, figures: dict[str, bytes], *sections: Section) -> str:
    counts = problems.groupby("dimension").size()
    scope = joined(f"{counted(n, 'problem')} in {dimension}d" for dimension, n in counts.items())
    lead = f"Everything here is computed from this run's {scope}. {_TERMS}"
    return render_page(_TITLE, sections, figures, lead)
