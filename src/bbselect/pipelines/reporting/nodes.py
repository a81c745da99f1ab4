"""The nodes that pass parameters on to the study's report, which takes only plain values."""

from collections.abc import Mapping

import pandas as pd
from pydantic_core import to_jsonable_python

from bbselect.optimizers.grids import as_text
from bbselect.optimizers.registry import BUILT_IN, compiled_class
from bbselect.pipelines.instance_selection import InstanceSelectionParameters
from bbselect.pipelines.measure_parameters import MeasureParameters
from bbselect.pipelines.modeling import ModelingParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.pipelines.transfer_parameters import TransferParameters
from bbselect.reports.page import Section
from bbselect.reports.study import claims, crowding, page, provenance, replication, selectors
from bbselect.reports.study.shortlist import Shortlist, make_shortlist
from bbselect.reports.style import Figures
from bbselect.selection.portfolios.module_effects import module_effects


def find_crowded_sets(
    instance_sets: pd.DataFrame, features: pd.DataFrame, parameters: InstanceSelectionParameters
) -> pd.DataFrame:
    names, has_matched_sets = features["problem"], (instance_sets["method"] == "matched").any()
    matched_to = names[parameters.design.matches(names)] if has_matched_sets else []
    return crowding.find_crowded_sets(instance_sets, features, matched_to)


def estimate_module_effects(
    performance: pd.DataFrame, parameters: PerformanceParameters
) -> pd.DataFrame:
    """Estimate the effect of each option in which the settings of an optimizer differ."""
    settings = parameters.settings_table()
    defaults = {
        (family, option): as_text(value)
        for family in BUILT_IN.keys() & set(settings["family"])
        for option, value in compiled_class(family).defaults().items()
    }
    return module_effects(performance, settings, defaults)


def shortlist_optimizers(
    performance: pd.DataFrame, members: pd.DataFrame, parameters: PerformanceParameters
) -> Shortlist:
    return make_shortlist(performance, members, parameters.settings_table())


def compare_selectors(
    gap_closed: pd.DataFrame,
    crowded: pd.DataFrame,
    modeling: ModelingParameters,
    sets: InstanceSelectionParameters,
) -> Section:
    return selectors.compare_selectors(
        gap_closed, crowded, "test_set" if sets.rounds else modeling.sbs
    )


def check_claims(
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    portfolios: pd.DataFrame,
    audit: pd.DataFrame,
    diversity: pd.DataFrame,
    gap_closed: pd.DataFrame,
    crowded: pd.DataFrame,
    portfolio_aocc: pd.DataFrame,
    parameters: PerformanceParameters,
) -> pd.DataFrame:
    if not set(claims.ALL_BUT_MODCMA) <= set(portfolio_aocc):
        gap_closed = gap_closed[:0]  # the paper's claims on selectors are about its own portfolio
    tables = (problems, performance, portfolios, audit, diversity, gap_closed, crowded)
    return replication.check_claims(*tables, parameters.budget_factor, parameters.outlier_level)


def list_settings(
    results: pd.DataFrame,
    versions: Mapping[str, str],
    transfer: TransferParameters,
    **parameters: object,
) -> Section:
    parameters |= {"transfer": transfer} if transfer.train_on else {}
    return provenance.list_settings(results, to_jsonable_python(parameters), versions)


def compose_report(
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    parameters: PerformanceParameters,
    measure: MeasureParameters,
    figures: Figures,
    *sections: Section,
) -> str:
    return page.compose_page(
        sections,
        figures,
        problems,
        performance,
        runs=parameters.runs,
        bbob_runs=parameters.bbob_runs,
        measure=measure.for_runs_of(parameters.budget_factor),
        outlier_level=parameters.outlier_level,
    )
