import logging
from functools import partial

import pandas as pd

from bbselect.datasets.selectors import Selectors
from bbselect.errors import InputError
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.problems.table import IMPORTED, KEY
from bbselect.selection.feature_sources import feature_table, with_own_features
from bbselect.selection.pruning import with_gaps_filled
from bbselect.selection.rounds.study import completed_results
from bbselect.selection.selectors import CLASSIFIER, REGRESSION, fit_selector
from bbselect.selection.set_explanations import Explainer
from bbselect.selection.set_selectors import (
    check_results_suffice,
    fit_on_each_set,
    score_each_selector,
)
from bbselect.selection.splits import is_never_scored
from bbselect.workflow.shard import Shard
from bbselect.workflow.table_shards import black_box_shards, own_feature_shards

_log = logging.getLogger(__name__)


def sample_for_selector(problems: pd.DataFrame, sampling: FeatureParameters) -> list[Shard]:
    """Plan the black-box features of every problem."""
    _check_can_be_sampled(problems)
    return black_box_shards(problems, sampling.model_dump())


def sample_for_own_features(
    problems: pd.DataFrame, sampling: FeatureParameters, parameters: ModelingParameters
) -> list[Shard]:
    """Plan the features that the user's functions compute of every problem."""
    _check_can_be_sampled(problems)
    return [
        shard
        for code in parameters.own_features
        for shard in own_feature_shards(problems, code, sampling.model_dump())
    ]


def _check_can_be_sampled(problems: pd.DataFrame) -> None:
    if "components" not in problems:
        raise InputError(
            "Imported problems cannot be sampled. Set modeling.features to ela, which stands "
            "for the imported features."
        )


def gather_features(
    selected: pd.DataFrame,
    unpruned: pd.DataFrame,
    parameters: ModelingParameters,
    black_box: pd.DataFrame | None = None,
    own: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Put together the features that the selector learns from.

    The paper's classifier takes the features that were pruned and scaled on all problems. The other
    selectors prune and scale on their training set.
    """
    ela = selected if parameters.selector == CLASSIFIER else with_gaps_filled(unpruned)
    table = feature_table(parameters.source, ela, black_box) if parameters.source else ela[KEY]
    return table if own is None else with_own_features(table, own)


def reserve_problems(
    problems: pd.DataFrame, performance: pd.DataFrame, parameters: ModelingParameters
) -> pd.DataFrame:
    """List the problems that choose the portfolio, and so test no selector.

    There are none unless the portfolio is searched for.
    """
    if not parameters.search_candidates(performance):
        return problems[KEY][:0]
    is_reserved = pd.Series(is_never_scored(problems), problems.index)
    if not is_reserved.any() or is_reserved.groupby(problems["dimension"]).all().any():
        raise InputError(
            "There are too few functions to choose the selectors' portfolio on some and test on "
            "the others. Add functions, or name the optimizers in modeling.portfolio."
        )
    return problems.loc[is_reserved, KEY]


def tabulate_portfolio(
    performance: pd.DataFrame, parameters: ModelingParameters, reserved: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Tabulate the mean AOCC, with a row per problem and a column per optimizer to select from.

    A search for the portfolio sees only the `reserved` problems. Without them there is no search.
    """
    aocc = performance.pivot(index=KEY, columns="algorithm", values="aocc")
    if reserved is not None and (found := parameters.searched_portfolio(performance, reserved)):
        _log.info(
            "The selectors choose among %s. A search found that portfolio on %d problems, which "
            "therefore test no selector.",
            ", ".join(found),
            len(reserved),
        )
        return aocc[found].rename_axis(columns=None).reset_index()
    is_imported = "engine" in performance and (performance["engine"] == IMPORTED).all()
    if not (parameters.portfolio or parameters.selector == REGRESSION or is_imported):
        # In a study, a solver lacks results only because `only_on` asked for that.
        aocc = aocc.dropna(axis=1) if aocc.notna().all().sum() > 1 else aocc
    portfolio = parameters.portfolio_among(list(aocc.columns))
    if is_imported and not parameters.portfolio:
        for name in aocc.columns.difference(portfolio):
            _log.warning(
                "%s is left out, as in the paper, unless modeling.portfolio lists it.", name
            )
    aocc = aocc[portfolio]
    check_results_suffice(aocc, parameters.selector)
    return aocc.rename_axis(columns=None).reset_index()


def tabulate_test_results(performance: pd.DataFrame, chosen: pd.DataFrame) -> pd.DataFrame:
    """Tabulate the test problems' results of the optimizers that the rounds chose among."""
    if len(performance[KEY].drop_duplicates().merge(chosen[KEY])):
        raise InputError(
            "The stored performance was made without instance_selection.rounds, so it is not that "
            "of the test problems. First run with --pipelines performance"
        )
    aocc = performance.pivot(index=KEY, columns="algorithm", values="aocc")
    return aocc[sorted(set(chosen["algorithm"]))].rename_axis(columns=None).reset_index()


def estimate_missing_results(
    performance: pd.DataFrame, features: pd.DataFrame, parameters: ModelingParameters
) -> pd.DataFrame:
    """Tabulate the results of the rounds. Estimates fill the gaps, so any selector can learn."""
    return completed_results(performance, features, parameters.seed)


def train_selectors(
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
    parameters: ModelingParameters,
    workers: int = 1,
) -> Selectors:
    """Train one selector on each instance set. The result does not depend on `workers`."""
    fit = partial(
        fit_selector,
        parameters.selector,
        settings=parameters.settings,
        ties=parameters.ties,
        seed=parameters.seed,
    )
    return fit_on_each_set(fit, instance_sets, features, aocc, workers)


def evaluate_selectors(
    selectors: Selectors,
    problems: pd.DataFrame,
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
    parameters: ModelingParameters,
    reserved: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Score each selector on every set of its dimension, and on the problems new to it."""
    return score_each_selector(
        selectors, problems, instance_sets, features, aocc, parameters.sbs, reserved
    )


def evaluate_on_test_problems(
    selectors: Selectors,
    problems: pd.DataFrame,
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
) -> pd.DataFrame:
    """Score the selectors of the rounds. Only the test problems can tell which solver is best."""
    return score_each_selector(selectors, problems, instance_sets, features, aocc, "test_set")


def explain_selectors(
    selectors: Selectors,
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    parameters: ModelingParameters,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rank the features of one selector in each dimension, and explain its choices as asked."""
    assert parameters.explain is not None
    chosen = parameters.explain.trained_on
    label = None if chosen is None else (chosen.method, chosen.size, chosen.repetition)
    explainer = Explainer(selectors, instance_sets, features, label, parameters.seed)
    return explainer.importances(), explainer.explanations(parameters.explain.names)
