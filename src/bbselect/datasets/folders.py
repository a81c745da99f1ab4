"""A folder in another program's format, which is replaced as a whole."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from bbselect.datasets.base import LocalDataset

_log = logging.getLogger(__name__)

FolderWriter = Callable[[Path], None]
"""Fills an empty folder when asked, so that the files need not be in memory together."""


def write_nothing(folder: Path) -> None:
    """For a folder that this run has no use for."""


class FolderDataset(LocalDataset[FolderWriter, Path]):
    """Loads the folder's path. A folder that would be empty is not made."""

    def save(self, data: FolderWriter) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f".{self.path.name}.", dir=self.path.parent) as scratch:
            draft = Path(scratch).resolve() / self.path.name
            draft.mkdir()
            data(draft)
            if self.path.exists():
                shutil.rmtree(self.path)
            if any(draft.iterdir()):
                draft.rename(self.path)
                _log.info("Wrote %s", self.path.resolve())

    def load(self) -> Path:
        return self.path.resolve()
