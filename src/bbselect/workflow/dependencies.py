"""The files and settings that decide what a dataset loads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from bbselect.fingerprints import file_digest, fingerprint
from bbselect.workflow.ownership import LEDGER


@dataclass(frozen=True)
class Dependencies:
    """What a dataset states about itself, so that a run can watch and protect what it reads.

    Attributes:
        places: The files or folders that the catalog names. If one is missing, the dataset is gone.
        files: The files at or below those places that are read.
        names: Names of files or folders, if they too decide what is loaded.
        settings: The settings that decide what is loaded, by the names that the user knows.
        is_in_catalog: False for a dataset that only an old record still names. It counts as gone.
    """

    places: Sequence[Path] = ()
    files: Sequence[Path] = ()
    names: Sequence[str] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    is_in_catalog: bool = True

    @classmethod
    def everything_at(cls, place: Path) -> Self:
        """Return the dependencies of a dataset that reads one file, or all files of one folder."""
        return cls([place], _files_at(place))

    def content(self) -> str | None:
        """Return a fingerprint of the files that survives moving them, or None if they are gone."""
        if not (self.is_in_catalog and all(place.exists() for place in self.places)):
            return None
        return _fingerprint(self._existing_files(), self.names)

    def files_matching(self, content: str | None) -> list[Path] | None:
        """Return the files that a recorded fingerprint proves unchanged, or None if it is wrong."""
        if content == self.content():
            return self._existing_files()
        files = [file for place in self.places for file in _hashed_by_first_release(place)]
        return files if content == _fingerprint(files) else None

    def has_changed_since(self, content: str | None) -> bool:
        """Tell whether the files differ from a recorded fingerprint. Deleting is no change."""
        return self.content() is not None and self.files_matching(content) is None

    def _existing_files(self) -> list[Path]:
        return [file for file in self.files if file.is_file()]


def _fingerprint(files: Sequence[Path], names: Sequence[str] = ()) -> str:
    digests = [file_digest(file) for file in files]
    return fingerprint(digests, names) if names else fingerprint(digests)


def _files_at(place: Path) -> list[Path]:
    found = sorted(place.rglob("*")) if place.is_dir() else [place]
    return [file for file in found if file.is_file() and file.name != LEDGER]


def _hashed_by_first_release(place: Path) -> list[Path]:
    """Version 0.1.0 hashed only the CSV files directly in a folder, or all files if it had none."""
    tables = sorted(file for file in place.glob("*.[cC][sS][vV]") if file.is_file())
    return tables or _files_at(place)
