"""The nodes that pass parameters on to the study's report, which takes only plain values."""

from collections.abc import Mapping

import pandas as pd
from pydantic_core import to_jsonable_python

from bbselect.optimizers.grids import as_text
from bbselect.optimizers.registry import BUILT_IN, compiled_class
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.instance_selection import InstanceSelectionParameters
from bbselect.pipelines.measure_parameters import MeasureParameters
from bbselect.pipelines.modeling import ModelingParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.pipelines.transfer_parameters import TransferParameters
from bbselect.reports.page import Section
from bbselect.reports.study import (
    answers,
    claims,
    crowding,
    page,
    provenance,
    replication,
    selectors,
    views,
    wins,
)
from bbselect.reports.study.by_dimension import Dimensions
from bbselect.reports.study.portfolios import held_out_gains
from bbselect.reports.study.shortlist import Shortlist, make_shortlist
from bbselect.reports.study.standings import Standings
from bbselect.reports.study.trials import Trials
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


def answer_questions(
    standings: Mapping[int, Standings],
    trials: Mapping[int, Trials],
    performance: pd.DataFrame,
    best_portfolios: pd.DataFrame,
    shortlist: Shortlist,
    modeling: ModelingParameters,
    sets: InstanceSelectionParameters,
    *further: Section,
) -> Section:
    study = answers.Study(
        Dimensions(sorted(performance["dimension"].unique())),
        standings,
        trials,
        # An ERT from half of the runs is on another scale, because it lacks a success more often.
        {} if "ert" in performance else held_out_gains(best_portfolios, standings, shortlist),
        is_portfolio_listed=bool(modeling.portfolio),
        is_portfolio_searched=not sets.rounds and bool(modeling.search_candidates(performance)),
    )
    return answers.answer_questions(study, further)


def describe_wins(
    standings: Mapping[int, Standings],
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    features: pd.DataFrame,
    shortlist: Shortlist,
    sampling: FeatureParameters,
) -> Section:
    is_flipped = sampling.y_scaling == "flipped" and not views.is_imported(performance)
    return wins.describe_wins(standings, problems, performance, features, shortlist, is_flipped)


def compare_selectors(
    gap_closed: pd.DataFrame,
    crowded: pd.DataFrame,
    standings: Mapping[int, Standings],
    trials: Mapping[int, Trials],
    modeling: ModelingParameters,
    sets: InstanceSelectionParameters,
) -> Section:
    sbs_rule = "test_set" if sets.rounds else modeling.sbs
    return selectors.compare_selectors(gap_closed, crowded, standings, trials, sbs_rule)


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
