"""Trained selectors in one Parquet file, a row each, without pickle."""

from collections.abc import Mapping
from dataclasses import asdict
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

from bbselect.datasets.base import LocalDataset, TablePreview, table_preview
from bbselect.selection.classifier import ClassifierSelector
from bbselect.selection.estimators import EstimatorSelector
from bbselect.selection.instances import SET_KEY, SetLabel
from bbselect.selection.regression import RegressionSelector
from bbselect.selection.selectors import CLASSIFIER, REGRESSION, Selector
from bbselect.workflow.storage import read_table, replacing, write_table

Selectors = Mapping[SetLabel, Selector]
"""By the dimension, method, size and repetition of the training set."""


class SelectorsDataset(LocalDataset[Selectors, Selectors]):
    def save(self, data: Selectors) -> None:
        labels = pd.DataFrame(list(data), columns=SET_KEY)
        with replacing(self.path) as draft:
            write_table(labels.join(pd.DataFrame(map(_to_row, data.values()))), draft)

    def load(self) -> Selectors:
        rows = read_table(self.path).set_index(SET_KEY).iterrows()
        return {label: _from_row(row) for label, row in rows}

    def preview(self) -> TablePreview:
        table = read_table(self.path)
        return table_preview(table[SET_KEY].assign(algorithms=table["algorithms"].map(", ".join)))


def _to_row(selector: Selector) -> dict[str, Any]:
    if isinstance(selector, ClassifierSelector):
        return {"selector": CLASSIFIER, **asdict(selector)}
    archive, arrays = BytesIO(), selector.to_arrays()
    np.savez(archive, allow_pickle=False, **arrays)
    return {
        "selector": selector.name if isinstance(selector, EstimatorSelector) else REGRESSION,
        "features": arrays["features"].tolist(),
        "algorithms": selector.algorithms,
        "model": archive.getvalue(),
    }


def _from_row(row: pd.Series) -> Selector:
    name = row.get("selector", CLASSIFIER)
    if name == CLASSIFIER:
        return ClassifierSelector(list(row["features"]), list(row["algorithms"]), row["model"])
    arrays = np.load(BytesIO(row["model"]), allow_pickle=False)
    return (RegressionSelector if name == REGRESSION else EstimatorSelector).from_arrays(arrays)
