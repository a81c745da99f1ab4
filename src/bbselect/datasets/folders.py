"""A folder in another program's format, which is replaced as a whole."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bbselect.datasets.base import LocalDataset
from bbselect.workflow.ownership import claiming
from bbselect.workflow.storage import cannot_write, writing

_log = logging.getLogger(__name__)
_FILE_MANAGERS_FILES = (".DS_Store", ".directory", "Thumbs.db", "desktop.ini")

FolderWriter = Callable[[Path], None]
"""Fills an empty folder when it is called, so that the files need not be in memory together."""


def write_nothing(folder: Path) -> None:
    """The writer of a folder that this run does not need."""


class FolderDataset(LocalDataset[FolderWriter, Path]):
    """Saves what a `FolderWriter` writes, and loads the folder's path. No empty folder is made."""

    def save(self, data: FolderWriter) -> None:
        with writing(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=f".{self.path.name}.", dir=self.path.parent) as scratch:
                draft = Path(scratch).resolve()
                try:
                    data(draft)
                    self._replace_with(draft)
                except OSError as error:
                    raise cannot_write(self._failed_file(error, draft), error) from error

    def load(self) -> Path:
        return self.path.resolve()

    def replaced_files(self) -> list[Path]:
        return _files(self.path) if self.path.is_dir() else [self.path]

    def _replace_with(self, draft: Path) -> None:
        drafts = {self.path / file.relative_to(draft): file for file in _files(draft)}
        with claiming(self.path.parent, drafts, self.replaced_files(), whole=self.path):
            self._clear()
            for place, file in drafts.items():
                place.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(file, place)
        if drafts:
            _log.info("Wrote %s", self.path.resolve())

    def _clear(self) -> None:
        """Delete the files, and the folders that this leaves empty."""
        for file in self.replaced_files():
            file.unlink(missing_ok=True)
            with suppress(OSError):
                for folder in file.relative_to(self.path).parents:
                    (self.path / folder).rmdir()

    def _failed_file(self, error: OSError, draft: Path) -> Path:
        """Return the file that an error is about, under the name that it was to have in the end."""
        if error.filename:
            file = Path(error.filename)
        else:  # a full disk names no file, but the one that was written last is the one
            file = max(_files(draft), key=lambda file: file.lstat().st_mtime_ns, default=draft)
        return self.path / file.relative_to(draft) if file.is_relative_to(draft) else file


def _files(folder: Path) -> list[Path]:
    """List the files and links below a folder, except those that file managers leave behind."""
    places = (place for place in folder.rglob("*") if place.name not in _FILE_MANAGERS_FILES)
    return sorted(place for place in places if place.is_symlink() or not place.is_dir())
