"""What bbselect's datasets have in common."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from kedro.io import AbstractDataset, DatasetError

from bbselect.errors import InputError
from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.ownership import adopt, foreign_among

Saved = TypeVar("Saved")
Loaded = TypeVar("Loaded")

_URL = re.compile(r"[A-Za-z][\w+.-]+://")


class OwnedFiles:
    """Tells the hooks which files a dataset reads and replaces, and whether bbselect owns them."""

    path: Path

    def dependencies(self) -> Dependencies:
        """Return the files that decide what the dataset loads."""
        return Dependencies.everything_at(self.path)

    def replaced_files(self) -> list[Path]:
        """Return the places that saving may overwrite or delete."""
        return [self.path]

    def foreign_files(self) -> list[Path]:
        """Return the replaced files that bbselect did not write, or that have changed since."""
        return foreign_among(self._ledger_folder, self.replaced_files())

    def adopt(self, files: Iterable[Path]) -> None:
        """Treat these files as bbselect's own from now on."""
        adopt(self._ledger_folder, files)

    @property
    def _ledger_folder(self) -> Path:
        return self.path.parent


class LocalDataset(OwnedFiles, AbstractDataset[Saved, Loaded]):
    """A folder on this machine, of a kind for which kedro-datasets has no type."""

    def __init__(self, filepath: str, metadata: dict[str, Any] | None = None) -> None:
        self.path = local_path(filepath)
        self.metadata = metadata

    def _exists(self) -> bool:
        return self.path.exists()

    def _describe(self) -> dict[str, Any]:
        return {"filepath": self.path}


class ReadOnlyDataset(AbstractDataset[None, Loaded]):
    """An optional input of the user's. It always counts as existing, and cannot be saved."""

    def __init__(self, metadata: dict[str, Any] | None = None) -> None:
        self.metadata = metadata

    def save(self, data: None) -> None:
        raise DatasetError(f"{self} is an input, and cannot be saved.")

    def _exists(self) -> bool:
        return True


def local_path(place: object) -> Path:
    """Return the path that a catalog entry names, and refuse a URL other than `file://`."""
    text = str(place).removeprefix("file://")
    if _URL.match(text):
        raise InputError(
            f"{text} is a URL, but bbselect's datasets use only files on this machine. Give a "
            "path, or give the catalog entry a type of kedro-datasets."
        )
    return Path(text)
