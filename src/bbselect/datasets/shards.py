"""A table that is computed in parts, each part once."""

import json
import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bbselect.datasets.base import LocalDataset
from bbselect.datasets.previews import PREVIEW_ROWS, TablePreview, if_stored, table_preview
from bbselect.errors import InputError
from bbselect.running.own_files import FileStates, changed_files, file_state
from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.execution import compute
from bbselect.workflow.ownership import ForeignFileError
from bbselect.workflow.shard import FILES_READ, Shard
from bbselect.workflow.storage import (
    DamagedFileError,
    atomically,
    is_stamped_table,
    read_arrow,
    read_record,
    read_table,
    write_record,
    write_table,
)

MANIFEST = "manifest.json"
_FILES_READ_NOTE = b"bbselect.files_read"
_KEY = re.compile("[0-9a-f]{16}")
_SHARD_FILES = "[0-9a-f]" * 16 + ".parquet"
_DRAFTS = (f".{_SHARD_FILES}.*.draft", f".{MANIFEST}.*.draft")


class ShardDataset(LocalDataset[Iterable[Shard], pd.DataFrame]):
    """A table whose parts, the shards, are each computed once and stored in a file of their own.

    Saving a list of shards computes those that are not stored yet, and loading joins them. A shard
    is stored under its key, a fingerprint of everything that decides its rows. The manifest lists
    the keys of the current table. It is written first, so an unfinished table is never mistaken
    for the previous one.

    A key cannot know which of the user's files a shard will read. Each shard is therefore stored
    with the fingerprints of those files, and is computed again when they change.

    Args:
        filepath: The folder of the shards.
        workers: The number of local processes. The default is one for each core.
        scheduler: The address of a Dask scheduler to use instead of local processes.
        metadata: Anything for Kedro's plugins, such as the layer for kedro-viz.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     runs = ShardDataset(folder)
        ...     runs.save([])
        ...     runs.exists(), len(runs.load())
        (True, 0)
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

    def save(self, shards: Iterable[Shard]) -> None:
        if foreign := self.foreign_files():
            raise ForeignFileError(foreign)
        data = {shard.key(): shard for shard in shards}
        is_changed = cache(lambda path, state: file_state(path) != state)
        reads = {
            key: states
            for key in data
            if (states := self._files_read_by(key)) is not None
            and not any(starmap(is_changed, states.items()))
        }
        self._write_manifest(data, reads)
        missing = {key: shard for key, shard in data.items() if key not in reads}
        for key in missing:  # else an interrupted run would leave an outdated one in the table
            self._file(key).unlink(missing_ok=True)
        for key, table in compute(missing, self.path.name, self._workers, self._scheduler):
            reads[key] = _as_seen_from_here(table.attrs.pop(FILES_READ, {}), data[key].label)
            with atomically(self._file(key)) as draft:
                write_table(table, draft, {_FILES_READ_NOTE: json.dumps(reads[key])})
        self._write_manifest(data, reads)

    def load(self) -> pd.DataFrame:
        if not (files := self.files()):
            return pd.DataFrame()
        whole = pa.concat_tables(map(read_arrow, files), promote_options="default")
        return whole.to_pandas(self_destruct=True, split_blocks=True)

    def keys(self) -> list[str]:
        keys = read_record(self.manifest).get("shards")
        if not (isinstance(keys, list) and all(_KEY.fullmatch(str(key)) for key in keys)):
            raise DamagedFileError(self.manifest)
        return keys

    def files(self) -> list[Path]:
        return [self._file(key) for key in self.keys()]

    def unused_files(self) -> list[Path]:
        """Return the shards of earlier settings, and the drafts that a killed run left."""
        unlisted = set(self.path.glob(_SHARD_FILES)).difference(self.files())
        drafts = (file for pattern in _DRAFTS for file in self.path.glob(pattern))
        return sorted([*filter(is_stamped_table, unlisted), *drafts])

    def files_read(self) -> FileStates:
        """Return the user's files that the table's shards were computed from."""
        return read_record(self.manifest).get(FILES_READ, {})

    def dependencies(self) -> Dependencies:
        """Return only the manifest, since its keys stand for the contents of the shards."""
        return Dependencies.everything_at(self.manifest)

    def replaced_files(self) -> list[Path]:
        return [self.manifest]

    def foreign_files(self) -> list[Path]:
        """Shards need no ledger: a file named by a key is ours, and so is a manifest beside it."""
        if self.path.is_file():
            return [self.path]
        if not self.manifest.exists() or any(map(is_stamped_table, self.path.glob(_SHARD_FILES))):
            return []
        try:
            self.keys()
        except DamagedFileError:
            return [self.manifest]
        return []

    @if_stored
    def preview(self, nrows: int = PREVIEW_ROWS) -> TablePreview:
        files = self.files()
        return table_preview(read_table(files[0]) if files else pd.DataFrame(), nrows)

    def _exists(self) -> bool:
        try:
            return all(file.exists() for file in self.files())
        except DamagedFileError:
            return False

    def _file(self, key: str) -> Path:
        return self.path / f"{key}.parquet"

    def _files_read_by(self, key: str) -> FileStates | None:
        """Return the user's files that a shard read, or None if it is missing or damaged."""
        try:
            notes = read_arrow(self._file(key)).schema.metadata or {}
        except DamagedFileError:
            return None
        return json.loads(notes.get(_FILES_READ_NOTE, "{}"))

    def _write_manifest(self, keys: Iterable[str], reads: Mapping[str, FileStates]) -> None:
        states = dict(sorted(ChainMap(*reads.values()).items()))
        with atomically(self.manifest) as draft:
            write_record({"shards": list(keys)} | ({FILES_READ: states} if states else {}), draft)


def _as_seen_from_here(states: FileStates, label: str) -> FileStates:
    """Note a file that only a worker has as absent, since this machine cannot watch it."""
    for path in changed_files(states):
        if file_state(path) is not None:
            raise InputError(
                f"{label} read another {path} than the one here. Either it was edited during the "
                "run, or a worker's copy differs. Make the copies equal, and run again."
            )
        states = states | {path: None}
    return states
