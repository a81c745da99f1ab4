"""What our datasets share."""

import json
from abc import abstractmethod
from pathlib import Path
from typing import Any, NewType, TypeVar

import pandas as pd
from kedro.io import AbstractDataset, DatasetError

from bbselect.workflow.ownership import claim, foreign_among

# kedro-viz tells how to show a preview by the name of the method's return type.
TablePreview = NewType("TablePreview", dict)
JSONPreview = NewType("JSONPreview", str)
ImagePreview = NewType("ImagePreview", str)
HTMLPreview = NewType("HTMLPreview", str)

Saved = TypeVar("Saved")
Loaded = TypeVar("Loaded")
_PREVIEW_ROWS = 10


def table_preview(table: pd.DataFrame) -> TablePreview:
    return TablePreview(json.loads(table.head(_PREVIEW_ROWS).to_json(orient="split")))


class LocalDataset(AbstractDataset[Saved, Loaded]):
    """A file or folder on this machine."""

    def __init__(self, filepath: str, metadata: dict[str, Any] | None = None) -> None:
        self.path = Path(filepath)
        self.metadata = metadata

    def replaced_files(self) -> list[Path]:
        """The places that saving may overwrite or delete."""
        return [self.path]

    def foreign_files(self) -> list[Path]:
        """Those of them that hold something which we did not write."""
        return foreign_among(self._ledger_folder, self.replaced_files())

    def claim_stored_files(self) -> None:
        claim(self._ledger_folder, {file: file for file in self.replaced_files() if file.is_file()})

    @property
    def _ledger_folder(self) -> Path:
        return self.path.parent

    def _exists(self) -> bool:
        return self.path.exists()

    def _describe(self) -> dict[str, Any]:
        return {"filepath": self.path}


class GivenDataset(AbstractDataset[None, Loaded | None]):
    """A file or folder that the user may give. It is only read, and loads None if not given."""

    pattern = "**/*"  # the files of a folder that decide what is loaded

    def __init__(self, path: str | None, metadata: dict[str, Any] | None = None) -> None:
        self.path = Path(str(path)).expanduser() if path else None
        self.metadata = metadata

    @abstractmethod
    def read(self, path: Path) -> Loaded: ...

    def load(self) -> Loaded | None:
        return self.read(self.path) if self.path else None

    def save(self, data: None) -> None:
        raise DatasetError(f"{self.path} is the user's, and only read.")

    def _exists(self) -> bool:
        return True

    def _describe(self) -> dict[str, Any]:
        return {"path": self.path}
