"""Trained selectors as the rows of one Parquet file. Nothing is pickled."""

from collections.abc import Mapping

import pandas as pd

from bbselect.datasets.previews import PREVIEW_ROWS, TablePreview, if_stored, table_preview
from bbselect.datasets.tables import TableDataset
from bbselect.selection.base import Selector
from bbselect.selection.instances import SET_KEY, SetLabel
from bbselect.selection.storage import from_row, to_row

Selectors = Mapping[SetLabel, Selector]
"""Selectors by the dimension, method, size and repetition of their training set."""


class SelectorsDataset(TableDataset):
    def save(self, data: Selectors) -> None:
        labels = pd.DataFrame(list(data), columns=SET_KEY)
        super().save(labels.join(pd.DataFrame(map(to_row, data.values()))))

    def load(self) -> Selectors:
        rows = super().load().set_index(SET_KEY).iterrows()
        return {label: from_row(row) for label, row in rows}

    @if_stored
    def preview(self, nrows: int = PREVIEW_ROWS) -> TablePreview:
        """Show each selector's training set and the optimizers that it chooses from."""
        table = super().load()
        shown = table[SET_KEY].assign(algorithms=table["algorithms"].map(", ".join))
        return table_preview(shown, nrows)
