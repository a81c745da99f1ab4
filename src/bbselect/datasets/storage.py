"""How we store: whole or not at all, and with the version of the format."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from bbselect.errors import InputError

FORMAT_VERSION = 1
_VERSION_KEY = b"bbselect.format"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_format(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format {version}, from a newer bbselect. Please upgrade.")


def write_table(table: pd.DataFrame, path: Path) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False)
    stamped = {**arrow.schema.metadata, _VERSION_KEY: str(FORMAT_VERSION)}
    with replacing(path) as draft:
        pq.write_table(arrow.replace_schema_metadata(stamped), draft, compression="zstd")


def read_arrow(path: Path) -> pa.Table:
    with pq.ParquetFile(path) as file:
        check_format(int((file.schema_arrow.metadata or {}).get(_VERSION_KEY, 0)), path)
        return file.read(use_threads=False)


def read_table(path: Path) -> pd.DataFrame:
    return read_arrow(path).to_pandas()
