"""How files are stored: atomically, with a format number, and by one run at a time."""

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
from bbselect.workflow.ownership import ForeignFileError, claiming

FORMAT_VERSION = 1
_PARQUET_OPTIONS = {"compression": "zstd", "write_page_checksum": True}
_VERSION_KEY = b"bbselect.format"


class DamagedFileError(InputError):
    """A stored file is missing, cut short or altered."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is missing or damaged. Delete it, and run the pipeline that makes it."
        )


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a draft to write to, which replaces `path` only once it is complete."""
    with _draft_of(path) as draft:
        yield draft
        draft.replace(path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write like `atomically`, but refuse to replace a file that bbselect does not own."""
    with _draft_of(path) as draft:
        yield draft
        with claiming(path.parent, {path: draft}):
            draft.replace(path)


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Lock a folder against other runs. The system lifts the lock when the process ends."""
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
    """Turn a failure to write, such as a full disk, into a message that names `path`."""
    try:
        yield
    except OSError as error:
        raise cannot_write(path, error) from error


def cannot_write(path: Path, error: OSError) -> InputError:
    reason = os.strerror(error.errno) if error.errno else error
    return InputError(f"Cannot write {path}: {reason}. What is stored is kept.")


def check_format(version: object, path: Path) -> None:
    if type(version) is not int:
        raise DamagedFileError(path)
    if version > FORMAT_VERSION:
        raise InputError(f"{path} has format {version}, from a newer bbselect. Please upgrade.")


def checked_record(stored: object, path: Path) -> dict[str, Any]:
    """Check the format number of what was read from `path`, and return the record without it."""
    if not isinstance(stored, dict):
        raise DamagedFileError(path)
    check_format(stored.pop("format", None), path)
    return stored


def write_record(record: Mapping[str, Any], path: Path, **options: Any) -> None:
    """Write JSON with the format number as its first entry. The options go to `json.dumps`."""
    text = json.dumps({"format": FORMAT_VERSION, **record}, **{"indent": 2, **options})
    path.write_text(text + "\n", "utf-8")


def read_record(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError) as error:
        raise DamagedFileError(path) from error
    return checked_record(stored, path)


def check_schema(schema: pa.Schema, path: Path) -> None:
    """Refuse a table of a newer format. One without a format number is the user's, and is read."""
    version = (schema.metadata or {}).get(_VERSION_KEY, b"0")
    check_format(int(version) if version.isdigit() else None, path)


def is_stamped_table(path: Path) -> bool:
    """Tell whether a file is a readable Parquet table with bbselect's format number."""
    try:
        return _VERSION_KEY in (pq.read_schema(path).metadata or {})
    except (OSError, pa.ArrowInvalid):
        return False


def write_table(
    table: pd.DataFrame,
    path: Path,
    notes: Mapping[bytes, str] | None = None,
    index: bool | None = False,
    **options: Any,
) -> None:
    """Write Parquet with the format number and any notes. The options go to pyarrow's writer."""
    arrow = pa.Table.from_pandas(table, preserve_index=index, nthreads=1)
    metadata = {**arrow.schema.metadata, **(notes or {}), _VERSION_KEY: str(FORMAT_VERSION)}
    pq.write_table(arrow.replace_schema_metadata(metadata), path, **_PARQUET_OPTIONS | options)


def read_arrow(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            check_schema(file.schema_arrow, path)
            return file.read(use_threads=False)
    except PermissionError:
        raise
    except (OSError, pa.ArrowInvalid) as error:
        raise DamagedFileError(path) from error


def read_table(path: Path) -> pd.DataFrame:
    return read_arrow(path).to_pandas()
