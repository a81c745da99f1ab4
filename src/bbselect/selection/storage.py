"""Turn a trained selector into a row of a table and back. Nothing is pickled."""

from dataclasses import asdict
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from bbselect.selection.base import Selector
from bbselect.selection.classifier import ClassifierSelector
from bbselect.selection.estimators import EstimatorSelector
from bbselect.selection.own_selector import OwnSelector
from bbselect.selection.regression import RegressionSelector
from bbselect.selection.selectors import CLASSIFIER, REGRESSION


def to_row(selector: Selector) -> dict[str, Any]:
    if isinstance(selector, ClassifierSelector):
        return {"selector": CLASSIFIER, **asdict(selector)}
    assert isinstance(selector, RegressionSelector | EstimatorSelector | OwnSelector)
    archive, arrays = BytesIO(), selector.to_arrays()
    np.savez(archive, allow_pickle=False, **arrays)
    return {
        "selector": REGRESSION if isinstance(selector, RegressionSelector) else selector.name,
        "features": arrays["features"].tolist(),
        "algorithms": selector.algorithms,
        "model": archive.getvalue(),
    }


def from_row(row: pd.Series) -> Selector:
    name = row.get("selector", CLASSIFIER)
    if name == CLASSIFIER:
        return ClassifierSelector(list(row["features"]), list(row["algorithms"]), row["model"])
    arrays = np.load(BytesIO(row["model"]), allow_pickle=False)
    if name == REGRESSION:
        return RegressionSelector.from_arrays(arrays)
    # The arrays tell the two apart, so that loading imports none of the user's code.
    return (EstimatorSelector if "points" in arrays else OwnSelector).from_arrays(arrays)
