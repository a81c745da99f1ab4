"""The nodes that train selectors on some suites and test them on others."""

from functools import partial

import pandas as pd

from bbselect.pipelines.feature_selection import FeatureSelectionParameters
from bbselect.pipelines.instance_selection import InstanceSelectionParameters
from bbselect.pipelines.modeling.nodes import gather_features, tabulate_portfolio
from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.pipelines.transfer_parameters import TransferParameters
from bbselect.selection.pruning import audit_features
from bbselect.selection.selectors import fit_selector
from bbselect.selection.transfer.scores import score_by_suite, with_results
from bbselect.selection.transfer.trials import Learner, TransferStudy


def tabulate_across_suites(
    performance: pd.DataFrame, problems: pd.DataFrame, modeling: ModelingParameters
) -> pd.DataFrame:
    """Tabulate the results of those optimizers of the portfolio that ran on every problem.

    If the portfolio is searched for, the table has all candidates, since each trial has its own.
    """
    if candidates := modeling.search_candidates(performance):
        modeling = modeling.model_copy(update={"portfolio": candidates, "portfolio_size": None})
    counts = performance.groupby("algorithm")["problem"].transform("size")
    return tabulate_portfolio(performance[counts == len(problems)], modeling)


def choose_across_suites(
    problems: pd.DataFrame,
    features: pd.DataFrame,
    performance: pd.DataFrame,
    aocc: pd.DataFrame,
    transfer: TransferParameters,
    modeling: ModelingParameters,
    pruning: FeatureSelectionParameters,
    sets: InstanceSelectionParameters,
    black_box: pd.DataFrame | None = None,
    own: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Train each selector on each choice of suites, and list its choices on the test problems."""
    learners = {
        chosen.selector: _learner(chosen, features, black_box, own if chosen.own_features else None)
        for chosen in modeling.for_selectors(transfer.selectors)
    }
    design = transfer.design(list(problems["suite"].unique()), sets.greedy_rule)
    search = partial(modeling.searched_portfolio, performance)
    study = TransferStudy(design, learners, partial(_kept_features, pruning), search)
    return with_results(study.choices(problems, features, aocc), aocc)


def score_across_suites(
    choices: pd.DataFrame, problems: pd.DataFrame, aocc: pd.DataFrame, transfer: TransferParameters
) -> pd.DataFrame:
    """Score each selector on each test suite."""
    return score_by_suite(choices, aocc, transfer.design(list(problems["suite"].unique())))


def _learner(
    chosen: ModelingParameters,
    unpruned: pd.DataFrame,
    black_box: pd.DataFrame | None,
    own: pd.DataFrame | None,
) -> Learner:
    features = partial(
        gather_features, unpruned=unpruned, parameters=chosen, black_box=black_box, own=own
    )
    options = chosen.model_dump(include={"settings", "ties", "seed"})
    return Learner(partial(fit_selector, chosen.selector, **options), features)


def _kept_features(pruning: FeatureSelectionParameters, features: pd.DataFrame) -> list[str]:
    audit = audit_features(
        features, pruning.correlation_threshold, pruning.absolute_correlation, pruning.drop_constant
    )
    return audit.loc[audit["status"] == "kept", "feature"].tolist()
