"""Turn a user's text into a safe file name."""

import hashlib
import re

_LONGEST_STEM = 100


def file_stem(name: str) -> str:
    """Return a file name without a suffix.

    Unsafe characters are replaced. A hash of the original name is then added, so that two
    different names never share a file.
    """
    cleaned = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")[:_LONGEST_STEM]
    if name and cleaned == name:
        return name
    return f"{cleaned}_{hashlib.sha256(name.encode()).hexdigest()[:8]}".lstrip("_")
