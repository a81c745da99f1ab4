"""Results that COCO or IOHexperimenter logged earlier, as a table of runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from kedro.io import AbstractDataset, DatasetError

from bbselect.datasets.cocopp_process import read_coco_runs
from bbselect.datasets.iohanalyzer import read_iohanalyzer_runs
from bbselect.errors import InputError

_READERS = {"*.info": read_coco_runs, "IOHprofiler_*.json": read_iohanalyzer_runs}


def read_result_folder(folder: Path) -> pd.DataFrame:
    """The runs in and below a folder, with its path as their `source`."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder of results. Unpack an archive first.")
    found = {read: sorted(folder.rglob(pattern)) for pattern, read in _READERS.items()}
    tables = [read(files) for read, files in found.items() if files]
    if not tables:
        raise InputError(f"{folder} holds no file named {' or '.join(_READERS)}.")
    return pd.concat(tables, ignore_index=True).assign(source=str(folder))


class ResultFoldersDataset(AbstractDataset[None, pd.DataFrame]):
    """Loads an empty table when no folder is given."""

    def __init__(
        self, folders: str | Sequence[str] | None, metadata: dict[str, Any] | None = None
    ) -> None:
        names = [folders] if isinstance(folders, str) else folders or ()
        self.folders = list(dict.fromkeys(Path(name).expanduser() for name in names))
        self.metadata = metadata

    def load(self) -> pd.DataFrame:
        tables = list(map(read_result_folder, self.folders))
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    def save(self, data: None) -> None:
        raise DatasetError("Result folders are read-only.")

    def _exists(self) -> bool:
        return True

    def _describe(self) -> dict[str, Any]:
        return {"folders": self.folders}
