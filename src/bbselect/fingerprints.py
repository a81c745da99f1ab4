"""Stable hashes of data, which seed the runs and identify shards and cached kernels."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np


def fingerprint(*parts: Any) -> str:
    """Return a hash of 16 hex digits that is the same in any process on any machine.

    Each part is a JSON-like value, an array, or an object whose `key` identifies its content.
    """
    text = json.dumps(parts, sort_keys=True, default=_as_json)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_digest(file: Path) -> str:
    """Return the SHA-256 of a file. The file is read again only if it may have changed."""
    status = file.stat()
    return _digest(file.absolute(), status.st_ino, status.st_size, status.st_ctime_ns)


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return [value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(key := getattr(value, "key", None), str):
        return key
    raise TypeError(f"Cannot fingerprint a {type(value).__name__}")


@cache
def _digest(file: Path, *_state: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
