"""The selectors by name."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from bbselect.selection.classifier import ClassifierSelector, TieRule
from bbselect.selection.estimators import EstimatorSelector
from bbselect.selection.regression import RegressionSelector

CLASSIFIER, REGRESSION = "classifier", "regression"

Selector = ClassifierSelector | RegressionSelector | EstimatorSelector


def fit_selector(
    name: str,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
    settings: Mapping[str, Any] | None = None,
    ties: TieRule = "better_mean",
    seed: int = 0,
) -> Selector:
    """Train the selector `classifier`, `regression` or `pairwise`, or a scikit-learn estimator."""
    if name == CLASSIFIER:
        return ClassifierSelector.fit(features, aocc, ties, seed)
    if name == REGRESSION:
        return RegressionSelector.fit(features, aocc.dropna(axis=1, how="all"), seed)
    return EstimatorSelector.fit(features, aocc, name, settings, seed)
