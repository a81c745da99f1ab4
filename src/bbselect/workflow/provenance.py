"""What each stored dataset was made from, and whether that still holds."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kedro.io import DataCatalog

from bbselect.datasets.shards import ShardDataset
from bbselect.fingerprints import file_digest, fingerprint
from bbselect.running.own_files import FileStates, changed_files
from bbselect.workflow.ownership import LEDGER
from bbselect.workflow.storage import atomically, read_record, write_record

Settings = dict[str, Any]
"""Values by their dotted names. What is too large to show is `{"fingerprint": ...}`."""


@dataclass(frozen=True)
class Origin:
    pipeline: str  # the one to run again
    settings: dict[str, Settings] = field(default_factory=dict)  # by top-level parameter
    inputs: dict[str, str | None] = field(default_factory=dict)  # their content at the time
    content: str | None = None  # its own; None while it is being written
    files_read: FileStates = field(default_factory=dict)  # by the user's solvers


@dataclass(frozen=True)
class StaleReason:
    """Why a stored dataset is out of date."""

    dataset: str
    pipeline: str
    cause: str | None  # None if it only rests on another that is


class Provenance:
    """A dataset that has no record, or was replaced by hand, counts as given by the user."""

    def __init__(
        self, data_dir: Path, catalog: DataCatalog, settings: Callable[[str], Settings]
    ) -> None:
        self._data_dir, self._catalog, self._settings = data_dir, catalog, settings

    def write(self, name: str, origin: Origin) -> None:
        with atomically(_record_file(self._data_dir, name)) as draft:
            write_record(asdict(origin), draft)

    def content(self, name: str) -> str | None:
        return _content(self._catalog.get(name))

    def stale_reasons(self, names: Collection[str]) -> list[StaleReason]:
        """About these datasets and all behind them."""
        found: dict[str, list[StaleReason]] = {}

        def is_doubted(name: str) -> bool:
            if name not in found:
                found[name] = []
                if origin := self._read(name):
                    causes: list[str | None] = [*self._changes(name, origin)]
                    causes += [None for source in origin.inputs if is_doubted(source)]
                    found[name] = [StaleReason(name, origin.pipeline, cause) for cause in causes]
            return bool(found[name])

        for name in sorted(names):
            is_doubted(name)
        return [doubt for doubts in found.values() for doubt in doubts]

    def _changes(self, name: str, origin: Origin) -> Iterator[str]:
        if origin.content is None:
            yield f"{name} was left unfinished"
        for root, before in origin.settings.items():
            now = self._settings(root)
            for key in before | now:
                if before.get(key) != now.get(key) and not _is_free(root, key):
                    yield _change(key, before.get(key), now.get(key))
        for source, content in origin.inputs.items():
            if self.content(source) not in (content, None):
                yield f"{source} has changed"
        for path in changed_files(origin.files_read):
            yield f"{path} has changed"

    def _read(self, name: str) -> Origin | None:
        if not (file := _record_file(self._data_dir, name)).exists():
            return None
        origin = Origin(**read_record(file))
        is_replaced = origin.content and self.content(name) not in (origin.content, None)
        return None if is_replaced else origin


def is_as_recorded(dataset: Any, name: str, data_dir: Path) -> bool:
    """Whether the dataset's files are those that a run of ours stored."""
    file = _record_file(data_dir, name)
    return file.exists() and read_record(file)["content"] == (_content(dataset) or "absent")


def files_of(dataset: Any) -> list[Path]:
    """The stored files that decide what a dataset loads."""
    pattern = getattr(dataset, "pattern", "**/*")
    found = (
        sorted(place.glob(pattern)) if place.is_dir() else [place] for place in _places(dataset)
    )
    return [file for files in found for file in files if file.is_file() and file.name != LEDGER]


def _content(dataset: Any) -> str | None:
    """The fingerprint of a dataset's files, wherever they are. None if they are gone."""
    if not all(place.exists() for place in _places(dataset)):
        return None
    return fingerprint(list(map(file_digest, files_of(dataset))))


def _record_file(data_dir: Path, name: str) -> Path:
    return data_dir / ".origins" / f"{quote(name, safe='')}.json"


def _is_free(root: str, key: str) -> bool:
    """A time limit decides whether there is a result, but not what it is."""
    return key == f"{root}.run_timeout"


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
