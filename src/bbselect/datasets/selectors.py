"""Trained selectors in one Parquet file, a row each, without pickle."""

from collections.abc import Mapping
from dataclasses import asdict

import pandas as pd

from bbselect.datasets.base import LocalDataset, TablePreview, table_preview
from bbselect.datasets.storage import read_table, write_table
from bbselect.selection.classifier import ClassifierSelector

SetLabel = tuple[int, str, int, int]
_LABEL = ["dimension", "method", "size", "repetition"]

Selectors = Mapping[SetLabel, ClassifierSelector]
"""By the dimension, method, size and repetition of the training set."""


class SelectorsDataset(LocalDataset[Selectors, Selectors]):
    def save(self, data: Selectors) -> None:
        labels = pd.DataFrame(list(data), columns=_LABEL)
        write_table(labels.join(pd.DataFrame(map(asdict, data.values()))), self.path)

    def load(self) -> Selectors:
        return {
            label: ClassifierSelector(list(row["features"]), list(row["algorithms"]), row["model"])
            for label, row in read_table(self.path).set_index(_LABEL).iterrows()
        }

    def preview(self) -> TablePreview:
        table = read_table(self.path)
        return table_preview(table[_LABEL].assign(algorithms=table["algorithms"].map(", ".join)))
