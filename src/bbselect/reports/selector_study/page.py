"""Put the sections of the selector study's report together as one page."""

from collections.abc import Iterable

from bbselect.reports.page import Section
from bbselect.reports.rendering import render_page
from bbselect.reports.style import Figures
from bbselect.reports.wording import AOCC_DEFINITION, GAP_DEFINITION

_SCORED_ON = {
    "test": "The scores are on a fixed quarter of the mixtures, and on all instances of a quarter "
    "of the BBOB functions. None of these problems trains the selector that it scores.",
    "validation": "This is a run for development: the test problems are left out altogether, and "
    "another quarter of the problems stands in for them.",
}


def compose_page(sections: Iterable[Section], figures: Figures, score_on: str) -> str:
    """Write the page. `score_on` says whether the test or the validation problems were scored."""
    lead = (
        f"{GAP_DEFINITION} Here the SBS is that of the training pool, and the gap is in mean AOCC. "
        f"{AOCC_DEFINITION} {_SCORED_ON[score_on]} "
        "Brackets and bars are 95% bootstrap intervals over test problems and training sets, "
        "in which the instances of one function are drawn together."
    )
    return render_page("Which selector, trained on what?", sections, figures, lead)
