"""COCO's log files travel in the table of their runs, so that workers need no shared disk."""

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd

PACKED_LOG = "coco_files"  # the column whose first row holds a zip archive


def with_packed_log(runs: pd.DataFrame, files: Mapping[str, str]) -> pd.DataFrame:
    """Add the column that holds these files, which are given as texts by their paths."""
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return runs.assign(**{PACKED_LOG: [packed.getvalue(), *[b""] * (len(runs) - 1)]})
