"""A table in a Parquet file."""

import pandas as pd

from bbselect.datasets.base import LocalDataset, TablePreview, table_preview
from bbselect.datasets.storage import read_table, write_table


class TableDataset(LocalDataset[pd.DataFrame, pd.DataFrame]):
    def load(self) -> pd.DataFrame:
        return read_table(self.path)

    def save(self, data: pd.DataFrame) -> None:
        write_table(data, self.path)

    def preview(self) -> TablePreview:
        return table_preview(self.load())
