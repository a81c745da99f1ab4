"""A folder in another program's format, which is replaced as a whole."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bbselect.datasets.base import LocalDataset
from bbselect.workflow.ownership import check_is_ours, claim
from bbselect.workflow.storage import writing

_log = logging.getLogger(__name__)
_OF_FILE_MANAGERS = (".DS_Store", ".directory", "Thumbs.db", "desktop.ini")

FolderWriter = Callable[[Path], None]
"""Fills an empty folder when asked, so that the files need not be in memory together."""


def write_nothing(folder: Path) -> None:
    """For a folder that this run has no use for."""


class FolderDataset(LocalDataset[FolderWriter, Path]):
    """Loads the folder's path. A folder that would be empty is not made."""

    def save(self, data: FolderWriter) -> None:
        parent = self.path.parent
        with writing(self.path):
            parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=f".{self.path.name}.", dir=parent) as scratch:
                data(draft := Path(scratch).resolve())
                sources = {self.path / file.relative_to(draft): file for file in _files(draft)}
                check_is_ours(parent, self.replaced_files())
                claim(parent, sources)
                self._clear()
                for place, source in sources.items():
                    place.parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(source, place)
        if sources:
            _log.info("Wrote %s", self.path.resolve())

    def load(self) -> Path:
        return self.path.resolve()

    def replaced_files(self) -> list[Path]:
        return _files(self.path) if self.path.is_dir() else [self.path]

    def _clear(self) -> None:
        """Delete our files, and the folders that this leaves empty."""
        for file in self.replaced_files():
            file.unlink(missing_ok=True)
            with suppress(OSError):
                for folder in file.relative_to(self.path).parents:
                    (self.path / folder).rmdir()


def _files(folder: Path) -> list[Path]:
    """Without those that a file manager leaves behind, which are in nobody's way."""
    places = (place for place in folder.rglob("*") if place.name not in _OF_FILE_MANAGERS)
    return sorted(place for place in places if place.is_symlink() or not place.is_dir())
