"""The selectors by name."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bbselect.errors import InputError
from bbselect.running.own_code import OwnCode, is_reference, naming_the_users_errors
from bbselect.selection.base import Selector
from bbselect.selection.classifier import ClassifierSelector, TieRule
from bbselect.selection.estimators import EstimatorSelector, check_estimator, is_estimator
from bbselect.selection.own_selector import OwnSelector, new_own_selector, own_class
from bbselect.selection.regression import RegressionSelector

CLASSIFIER, REGRESSION = "classifier", "regression"


def fit_selector(
    name: str,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
    settings: Mapping[str, Any] | None = None,
    ties: TieRule = "better_mean",
    seed: int = 0,
) -> Selector:
    """Train a selector on tables with a row per problem.

    Args:
        name: `classifier`, `regression`, `pairwise`, the name of an estimator of scikit-learn or
            XGBoost, or `module:Class`.
        features: Has a column per feature.
        aocc: Has a column per optimizer, with any score of which more is better.
        settings: The arguments of the estimator or class.
        ties: Says which optimizer `classifier` learns where several are best.
        seed: Seeds the training.
    """
    if name == CLASSIFIER:
        return ClassifierSelector.fit(features, aocc, ties, seed)
    if name == REGRESSION:
        return RegressionSelector.fit(features, aocc.dropna(axis=1, how="all"), seed)
    kind = OwnSelector if _is_own(name) else EstimatorSelector
    return kind.fit(features, aocc, name, settings, seed)


def check_selector(name: str, settings: Mapping[str, Any], seed: int) -> None:
    """Refuse a selector that cannot be built. A class of the user's is imported as it is now."""
    if is_reference(name):
        with naming_the_users_errors(f"The selector {name}"):
            OwnCode(name).import_here()
    if name in (CLASSIFIER, REGRESSION):
        if settings:
            raise InputError(f"the selector `{name}` takes no settings")
    elif _is_own(name):
        with naming_the_users_errors(f"The selector {name}"):
            new_own_selector(name, settings, seed)
    else:
        check_estimator(name, settings, seed)


def _is_own(name: str) -> bool:
    return is_reference(name) and not is_estimator(own_class(name))
