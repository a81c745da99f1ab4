"""Trained selectors as the rows of one Parquet file. Nothing is pickled."""

from collections.abc import Mapping
from dataclasses import asdict
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from bbselect.datasets.previews import PREVIEW_ROWS, TablePreview, if_stored, table_preview
from bbselect.datasets.tables import TableDataset
from bbselect.selection.base import Selector
from bbselect.selection.classifier import ClassifierSelector
from bbselect.selection.estimators import EstimatorSelector
from bbselect.selection.instances import SET_KEY, SetLabel
from bbselect.selection.own_selector import OwnSelector
from bbselect.selection.regression import RegressionSelector
from bbselect.selection.selectors import CLASSIFIER, REGRESSION

Selectors = Mapping[SetLabel, Selector]
"""Selectors by the dimension, method, size and repetition of their training set."""


class SelectorsDataset(TableDataset):
    def save(self, data: Selectors) -> None:
        labels = pd.DataFrame(list(data), columns=SET_KEY)
        super().save(labels.join(pd.DataFrame(map(_to_row, data.values()))))

    def load(self) -> Selectors:
        rows = super().load().set_index(SET_KEY).iterrows()
        return {label: _from_row(row) for label, row in rows}

    @if_stored
    def preview(self, nrows: int = PREVIEW_ROWS) -> TablePreview:
        """Show each selector's training set and the optimizers that it chooses from."""
        table = super().load()
        shown = table[SET_KEY].assign(algorithms=table["algorithms"].map(", ".join))
        return table_preview(shown, nrows)


def _to_row(selector: Selector) -> dict[str, Any]:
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


def _from_row(row: pd.Series) -> Selector:
    name = row.get("selector", CLASSIFIER)
    if name == CLASSIFIER:
        return ClassifierSelector(list(row["features"]), list(row["algorithms"]), row["model"])
    arrays = np.load(BytesIO(row["model"]), allow_pickle=False)
    if name == REGRESSION:
        return RegressionSelector.from_arrays(arrays)
    # The arrays tell the two apart, so that loading imports none of the user's code.
    return (EstimatorSelector if "points" in arrays else OwnSelector).from_arrays(arrays)
