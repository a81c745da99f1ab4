"""How we store: whole or not at all, with the version of the format, and one writer a folder."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import locket
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from bbselect.errors import InputError
from bbselect.workflow.ownership import ForeignFileError, check_is_ours, claim

FORMAT_VERSION = 1
_VERSION_KEY = b"bbselect.format"


class DamagedFileError(InputError):
    """A stored file is missing, cut short or altered."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is missing or damaged. Delete it, and run the pipeline that makes it."
        )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """As `atomically`, but what lies at `path` must be a file that we wrote."""
    with atomically(path) as draft:
        yield draft
        check_is_ours(path.parent, [path])
        claim(path.parent, {path: draft})


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Be the only one to write in a folder. The system lifts the lock when its process ends."""
    with ExitStack() as stack:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            if (lock := folder.resolve() / ".lock").exists() and lock.stat().st_size:
                raise ForeignFileError([lock])  # ours is empty, and locking would empty this one
            try:
                stack.enter_context(locket.lock_file(str(lock), timeout=0))
            except locket.LockError:
                raise InputError(
                    f"Another run is using {folder}. Wait for it, or choose another data_dir."
                ) from None
        yield


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(f"Cannot write {path}: {reason}. What is stored is kept.") from error


def check_format(version: int, path: Path) -> None:
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format {version}, from a newer bbselect. Please upgrade.")


def write_record(record: Mapping[str, Any], path: Path) -> None:
    path.write_text(json.dumps({"format": FORMAT_VERSION, **record}, indent=2) + "\n")


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        version = record.pop("format")
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedFileError(path) from error
    check_format(version, path)
    return record


def write_table(table: pd.DataFrame, path: Path, notes: Mapping[bytes, str] | None = None) -> None:
    arrow = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    stamped = {**arrow.schema.metadata, **(notes or {}), _VERSION_KEY: str(FORMAT_VERSION)}
    arrow = arrow.replace_schema_metadata(stamped)
    pq.write_table(arrow, path, compression="zstd", write_page_checksum=True)


def stamp_of(path: Path) -> dict[bytes, bytes] | None:
    """The metadata of a table that we wrote. None for any other file, or a damaged one."""
    try:
        stamp = pq.read_schema(path).metadata or {}
    except (OSError, pa.ArrowInvalid):
        return None
    return stamp if _VERSION_KEY in stamp else None


def read_arrow(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            check_format(int((file.schema_arrow.metadata or {}).get(_VERSION_KEY, 0)), path)
            return file.read(use_threads=False)
    except PermissionError:
        raise
    except (OSError, pa.ArrowInvalid) as error:
        raise DamagedFileError(path) from error


def read_table(path: Path) -> pd.DataFrame:
    return read_arrow(path).to_pandas()
