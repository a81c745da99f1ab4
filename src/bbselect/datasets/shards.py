"""A table that is computed in parts, each part once."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bbselect.datasets.base import LocalDataset, TablePreview, table_preview
from bbselect.datasets.execution import Shard, compute
from bbselect.datasets.storage import (
    DRAFTS,
    DamagedFileError,
    read_arrow,
    read_record,
    read_table,
    write_record,
    write_table,
)

MANIFEST = "manifest.json"
_SHARD_FILES = "[0-9a-f]" * 16 + ".parquet"


class ShardDataset(LocalDataset[Mapping[str, Shard], pd.DataFrame]):
    """Saving `{key: shard}` computes the shards that are not stored yet; loading joins them.

    A key must be a fingerprint of everything that decides the shard's rows. The manifest, which
    lists the shards of the table, is stored first, and each shard as it arrives. So an unfinished
    table cannot be taken for the one before it, nor its shards for unused ones.
    """

    def __init__(
        self,
        filepath: str,
        workers: int | None = None,
        scheduler: str | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(filepath, metadata)
        self._workers, self._scheduler = workers, scheduler
        self.manifest = self.path / MANIFEST

    def save(self, data: Mapping[str, Shard]) -> None:
        missing = {key: shard for key, shard in data.items() if not self._is_intact(key)}
        write_record({"shards": list(data)}, self.manifest)
        for key, table in compute(missing, self.path.name, self._workers, self._scheduler):
            write_table(table, self._file(key))

    def load(self) -> pd.DataFrame:
        if not (files := self.files()):
            return pd.DataFrame()
        whole = pa.concat_tables(map(read_arrow, files))
        return whole.to_pandas(self_destruct=True, split_blocks=True)

    def keys(self) -> list[str]:
        return read_record(self.manifest)["shards"]

    def files(self) -> list[Path]:
        return [self._file(key) for key in self.keys()]

    def unused_files(self) -> list[Path]:
        """The shards of earlier settings, and what a killed run left half written."""
        found = {*self.path.glob(_SHARD_FILES), *self.path.glob(DRAFTS)}
        return sorted(found.difference(self.files()))

    def preview(self) -> TablePreview:
        files = self.files()
        return table_preview(read_table(files[0]) if files else pd.DataFrame())

    def _exists(self) -> bool:
        try:
            return all(file.exists() for file in self.files())
        except DamagedFileError:
            return False

    def _file(self, key: str) -> Path:
        return self.path / f"{key}.parquet"

    def _is_intact(self, key: str) -> bool:
        try:
            read_arrow(self._file(key))
        except DamagedFileError:
            return False
        return True
