"""A table in a Parquet file, and a record in a JSON file."""

import json
from typing import Any

import pandas as pd

from bbselect.datasets.base import JSONPreview, LocalDataset, TablePreview, table_preview
from bbselect.datasets.storage import read_record, read_table, write_record, write_table


class TableDataset(LocalDataset[pd.DataFrame, pd.DataFrame]):
    def load(self) -> pd.DataFrame:
        return read_table(self.path)

    def save(self, data: pd.DataFrame) -> None:
        write_table(data, self.path)

    def preview(self) -> TablePreview:
        return table_preview(self.load())


class RecordDataset(LocalDataset[dict[str, Any], dict[str, Any]]):
    def load(self) -> dict[str, Any]:
        return read_record(self.path)

    def save(self, data: dict[str, Any]) -> None:
        write_record(data, self.path)

    def preview(self) -> JSONPreview:
        return JSONPreview(json.dumps(self.load()))
