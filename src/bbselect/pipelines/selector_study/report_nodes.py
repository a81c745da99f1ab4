"""The nodes that pass parameters on to the selector study's report."""

from collections.abc import Mapping

import pandas as pd
from pydantic import BaseModel

from bbselect.pipelines.selector_study.parameters import SelectorStudyParameters
from bbselect.reports.page import Section, settings_section
from bbselect.reports.selector_study import page, recommending
from bbselect.reports.style import Figures


def assess_recommend(
    trials: pd.DataFrame,
    oddities: pd.DataFrame,
    ngopt: pd.DataFrame,
    study: SelectorStudyParameters,
) -> Section:
    return recommending.assess_recommend(trials, oddities, ngopt, study.score_on)


def list_study_settings(versions: Mapping[str, str], **parameters: BaseModel) -> Section:
    settings = {name: model.model_dump() for name, model in parameters.items()}
    return settings_section(settings, versions)


def compose_study_report(
    study: SelectorStudyParameters, figures: Figures, *sections: Section
) -> str:
    return page.compose_page(sections, figures, study.score_on)
