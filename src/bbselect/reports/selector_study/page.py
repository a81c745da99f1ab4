"""The study's page, from its sections."""

from collections.abc import Mapping

from pydantic import BaseModel

from bbselect.pipelines.selector_study.parameters import SelectorStudyParameters
from bbselect.reports.page import Section, drawings, render_page, settings_section
from bbselect.reports.style import Drawing

_SCORED_ON = {
    "test": "The scores are on a fixed quarter of the mixtures, and on all instances of a quarter "
    "of the BBOB functions. None of these problems trains the selector that it scores.",
    "validation": "This is a run for development: the test problems are left out altogether, and "
    "another quarter of the problems stands in for them.",
}


def list_study_settings(**parameters: BaseModel) -> Section:
    return settings_section({name: p.model_dump() for name, p in parameters.items()}, ["asf"])


def draw_study_figures(*sections: Section) -> dict[str, Drawing]:
    return drawings(sections)


def compose_study_report(
    parameters: SelectorStudyParameters, figures: Mapping[str, bytes], *sections: Section
) -> str:
    lead = (
        "Gap closed is the share of the way from the single best solver (SBS) of the training "
        f"pool to the virtual best solver (VBS), in mean AOCC. {_SCORED_ON[parameters.score_on]} "
        "Brackets and bars are 95% bootstrap intervals over test problems and training sets, "
        "in which the instances of one function are drawn together."
    )
    return render_page("Which selector, trained on what?", sections, figures, lead)
