"""A table in a Parquet or CSV file, and a record in a JSON file."""

from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
import pyarrow.parquet as pq
from kedro_datasets.json import JSONDataset
from kedro_datasets.pandas import CSVDataset, ParquetDataset

from bbselect.datasets.previews import PREVIEW_ROWS, TablePreview, if_stored, table_preview
from bbselect.datasets.safe_file import SafeFileMixin
from bbselect.formats.spreadsheets import escape_formulas
from bbselect.workflow import storage


class TableDataset(SafeFileMixin, ParquetDataset):
    """A table in a Parquet file, with checksums and without its index."""

    DEFAULT_LOAD_ARGS: ClassVar = {"page_checksum_verification": True, "use_threads": False}

    def write(self, data: pd.DataFrame, draft: Path) -> None:
        # Only pyarrow can store the format number, so there is no engine to choose.
        options = {name: value for name, value in self._save_args.items() if name != "engine"}
        storage.write_table(data, draft, **options)

    def check(self, loaded: pd.DataFrame) -> pd.DataFrame:
        storage.check_schema(pq.read_schema(self.path), self.path)
        return loaded

    def has_format_number(self) -> bool:
        return storage.is_stamped_table(self.path)

    @if_stored
    def preview(self, nrows: int = PREVIEW_ROWS) -> TablePreview:
        return table_preview(self.load(), nrows)


class CsvTableDataset(SafeFileMixin, CSVDataset):
    """A table for a spreadsheet. Text that looks like a formula is saved behind an apostrophe."""

    # In binary mode, pandas writes UTF-8 in any locale.
    DEFAULT_FS_ARGS: ClassVar = {"open_args_save": {"mode": "wb"}}

    def write(self, data: pd.DataFrame, draft: Path) -> None:
        fs_args = {"open_args_save": self._fs_open_args_save}
        stock = CSVDataset(filepath=draft, save_args=self._save_args, fs_args=fs_args)
        stock.save(escape_formulas(data))

    @if_stored
    def preview(self, nrows: int = PREVIEW_ROWS) -> TablePreview:
        return table_preview(self.load(), nrows)


class RecordDataset(SafeFileMixin, JSONDataset):
    """A dictionary in a JSON file."""

    preview = if_stored(JSONDataset.preview)

    def write(self, data: dict[str, Any], draft: Path) -> None:
        storage.write_record(data, draft, **self._save_args)

    def check(self, loaded: object) -> dict[str, Any]:
        return storage.checked_record(loaded, self.path)

    def has_format_number(self) -> bool:
        try:
            storage.read_record(self.path)
        except storage.DamagedFileError:
            return False
        return True
