"""The study's page, from its sections."""

from collections.abc import Iterable, Mapping

from bbselect.reports.page import Section, render_page

_SCORED_ON = {
    "test": "The scores are on a fixed quarter of the mixtures, and on all instances of a quarter "
    "of the BBOB functions. None of these problems trains the selector that it scores.",
    "validation": "This is a run for development: the test problems are left out altogether, and "
    "another quarter of the problems stands in for them.",
}


def compose_page(sections: Iterable[Section], figures: Mapping[str, bytes], score_on: str) -> str:
    """Write the page. `score_on` says whether the test or the validation problems were scored."""
    lead = (
        "Gap closed is the share of the way from the single best solver (SBS) of the training "
        f"pool to the virtual best solver (VBS), in mean AOCC. {_SCORED_ON[score_on]} "
        "Brackets and bars are 95% bootstrap intervals over test problems and training sets, "
        "in which the instances of one function are drawn together."
    )
    return render_page("Which selector, trained on what?", sections, figures, lead)
