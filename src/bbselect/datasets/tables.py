"""A table in a Parquet file, and a record in a JSON file."""

import json
from typing import Any

import pandas as pd

from bbselect.datasets.base import JSONPreview, LocalDataset, TablePreview, table_preview
from bbselect.datasets.storage import (
    FORMAT_VERSION,
    check_format,
    read_table,
    replacing,
    write_table,
)


class TableDataset(LocalDataset[pd.DataFrame, pd.DataFrame]):
    def load(self) -> pd.DataFrame:
        return read_table(self.path)

    def save(self, data: pd.DataFrame) -> None:
        write_table(data, self.path)

    def preview(self) -> TablePreview:
        return table_preview(self.load())


class RecordDataset(LocalDataset[dict[str, Any], dict[str, Any]]):
    def load(self) -> dict[str, Any]:
        record = json.loads(self.path.read_bytes())
        check_format(record.pop("format"), self.path)
        return record

    def save(self, data: dict[str, Any]) -> None:
        with replacing(self.path) as draft:
            draft.write_text(json.dumps({"format": FORMAT_VERSION, **data}, indent=2) + "\n")

    def preview(self) -> JSONPreview:
        return JSONPreview(json.dumps(self.load()))
