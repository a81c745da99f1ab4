"""A table in a Parquet file, and a record in a JSON file."""

import json
from typing import Any

import pandas as pd

from bbselect.datasets.base import JSONPreview, LocalDataset, TablePreview, table_preview
from bbselect.workflow.storage import read_record, read_table, replacing, write_record, write_table


class TableDataset(LocalDataset[pd.DataFrame, pd.DataFrame]):
    def load(self) -> pd.DataFrame:
        return read_table(self.path)

    def save(self, data: pd.DataFrame) -> None:
        with replacing(self.path) as draft:
            write_table(data, draft)

    def preview(self) -> TablePreview:
        return table_preview(self.load())


class RecordDataset(LocalDataset[dict[str, Any], dict[str, Any]]):
    def load(self) -> dict[str, Any]:
        return read_record(self.path)

    def save(self, data: dict[str, Any]) -> None:
        with replacing(self.path) as draft:
            write_record(data, draft)

    def preview(self) -> JSONPreview:
        return JSONPreview(json.dumps(self.load()))
