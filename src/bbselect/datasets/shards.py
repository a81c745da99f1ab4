"""A table that is computed in parts, each part once."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from bbselect.datasets.base import LocalDataset, TablePreview, table_preview
from bbselect.datasets.execution import Shard, compute
from bbselect.datasets.storage import (
    FORMAT_VERSION,
    check_format,
    read_arrow,
    read_table,
    replacing,
    write_table,
)
from bbselect.errors import InputError


class ShardDataset(LocalDataset[Mapping[str, Shard], pd.DataFrame]):
    """Saving `{key: shard}` computes the shards that are not stored yet; loading joins them.

    A key must be a fingerprint of everything that decides the shard's rows. Each shard is stored
    as it arrives, and the manifest, which lists those that make up the table, last.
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
        self._manifest = self.path / "manifest.json"

    def save(self, data: Mapping[str, Shard]) -> None:
        missing = {key: shard for key, shard in data.items() if not self._is_stored(key)}
        for key, table in compute(missing, self.path.name, self._workers, self._scheduler):
            write_table(table, self._file(key))
        with replacing(self._manifest) as draft:
            draft.write_text(json.dumps({"format": FORMAT_VERSION, "shards": list(data)}))

    def load(self) -> pd.DataFrame:
        keys = self.keys()
        if lost := [key for key in keys if not self._is_stored(key)]:
            raise InputError(
                f"{len(lost)} of the shards in {self.path} are missing or damaged. "
                "Run the pipeline that makes them again; it computes only those."
            )
        if not keys:
            return pd.DataFrame()
        whole = pa.concat_tables([read_arrow(self._file(key)) for key in keys])
        return whole.to_pandas(self_destruct=True, split_blocks=True)

    def keys(self) -> list[str]:
        manifest = json.loads(self._manifest.read_bytes())
        check_format(manifest["format"], self._manifest)
        return manifest["shards"]

    def preview(self) -> TablePreview:
        return table_preview(read_table(self._file(self.keys()[0])))

    def _exists(self) -> bool:
        return self._manifest.exists()

    def _file(self, key: str) -> Path:
        return self.path / f"{key}.parquet"

    def _is_stored(self, key: str) -> bool:
        try:
            pq.read_metadata(self._file(key))
        except (OSError, pa.ArrowInvalid):
            return False
        return True
