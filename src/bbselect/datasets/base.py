"""What the datasets that bbselect writes have in common."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from kedro.io import AbstractDataset

from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.ownership import adopt, foreign_among

Saved = TypeVar("Saved")
Loaded = TypeVar("Loaded")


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
        self.path = Path(filepath)
        self.metadata = metadata

    def _exists(self) -> bool:
        return self.path.exists()

    def _describe(self) -> dict[str, Any]:
        return {"filepath": self.path}
