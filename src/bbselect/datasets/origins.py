"""What each stored dataset was made from, and whether that still holds."""

import hashlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kedro.io import DataCatalog

from bbselect.datasets.shards import ShardDataset
from bbselect.datasets.storage import read_record, write_record
from bbselect.fingerprints import fingerprint

Settings = dict[str, Any]
"""Values by their dotted names. What is too large to show is `{"fingerprint": ...}`."""


@dataclass(frozen=True)
class Origin:
    pipeline: str  # the one to run again
    settings: dict[str, Settings] = field(default_factory=dict)  # by top-level parameter
    inputs: dict[str, str | None] = field(default_factory=dict)  # their content at the time
    content: str | None = None  # its own; None while it is being written


@dataclass(frozen=True)
class Doubt:
    """Why a stored dataset is out of date."""

    dataset: str
    pipeline: str
    cause: str | None  # None if it only rests on another that is


class Origins:
    """A dataset that has no record, or was replaced by hand, counts as given by the user."""

    def __init__(
        self, data_dir: Path, catalog: DataCatalog, settings: Callable[[str], Settings]
    ) -> None:
        self._folder, self._catalog, self._settings = data_dir / ".origins", catalog, settings

    def write(self, name: str, origin: Origin) -> None:
        write_record(asdict(origin), self._file(name))

    def content(self, name: str) -> str | None:
        """The fingerprint of a dataset's files, wherever they are. None if they are gone."""
        places = _places(self._catalog.get(name))
        if not all(place.exists() for place in places):
            return None
        files = (file for place in places for file in _files(place))
        return fingerprint([_digest(file, *_state(file)) for file in files])

    def doubts(self, names: Collection[str], ignoring: str | None = None) -> list[Doubt]:
        """About these datasets and all behind them, but the dataset and parameter `ignoring`."""
        found: dict[str, list[Doubt]] = {}

        def is_doubted(name: str) -> bool:
            if name not in found:
                found[name] = []
                if name != ignoring and (origin := self._read(name)):
                    causes: list[str | None] = [*self._changes(name, origin, ignoring)]
                    causes += [None for source in origin.inputs if is_doubted(source)]
                    found[name] = [Doubt(name, origin.pipeline, cause) for cause in causes]
            return bool(found[name])

        for name in sorted(names):
            is_doubted(name)
        return [doubt for doubts in found.values() for doubt in doubts]

    def _changes(self, name: str, origin: Origin, ignoring: str | None) -> Iterator[str]:
        if origin.content is None:
            yield f"{name} was left unfinished"
        for root, before in origin.settings.items():
            now = before if root == ignoring else self._settings(root)
            for key in before | now:
                if before.get(key) != now.get(key):
                    yield _change(key, before.get(key), now.get(key))
        for source, content in origin.inputs.items():
            if source != ignoring and self.content(source) not in (content, None):
                yield f"{source} has changed"

    def _read(self, name: str) -> Origin | None:
        if not self._file(name).exists():
            return None
        origin = Origin(**read_record(self._file(name)))
        is_replaced = origin.content and self.content(name) not in (origin.content, None)
        return None if is_replaced else origin

    def _file(self, name: str) -> Path:
        return self._folder / f"{quote(name, safe='')}.json"


def _change(key: str, before: Any, now: Any) -> str:
    if isinstance(before or now, dict):
        return f"{key} {'is new' if not before else 'has changed' if now else 'is gone'}"
    was, is_now = ("not set" if value is None else repr(value) for value in (before, now))
    return f"{key} was {was} and is {is_now}"


def _places(dataset: Any) -> list[Path]:
    """The files and folders that a dataset names in its description, as Kedro's own do too."""
    if isinstance(dataset, ShardDataset):
        return [dataset.manifest]  # its keys stand for the shards
    described = dataset._describe() if dataset else {}
    named = [described.get("filepath"), described.get("path"), *described.get("folders", ())]
    return [Path(place) for place in named if isinstance(place, str | PathLike)]


def _files(place: Path) -> list[Path]:
    """Of a folder of tables only those, since it may hold anything else, even our results."""
    if place.is_file():
        return [place]
    tables = sorted(path for path in place.iterdir() if path.suffix.lower() == ".csv")
    return tables or sorted(filter(Path.is_file, place.rglob("*")))


def _state(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns


@cache
def _digest(file: Path, *_state: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
