"""Record what each stored dataset was made from, and find out whether that still holds."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from bbselect.running.own_files import FileStates, changed_files
from bbselect.workflow.dependencies import Dependencies
from bbselect.workflow.storage import DamagedFileError, atomically, read_record, write_record

Settings = dict[str, Any]
"""Values by their dotted names. A value that is too large to show is `{"fingerprint": ...}`."""

SHIPPED_PREFIX = "shipped_"
"""Datasets with this prefix get no record, since they travel to other data folders as inputs."""

_SETS = "instance_selection.sizes", "instance_selection.repetitions"
# The defaults of release 0.1.0 beside today's. An upgrade must not outdate what is stored.
_CHANGED_DEFAULTS: list[tuple[tuple[str, ...], list[Any], list[Any]]] = [
    (_SETS, [[24, 120], [10, 10]], [[24, 120], [10, 3]]),
    (_SETS, [[24, 48], [3, 2]], [[12, 24], [3, 3]]),  # of the environment `smoke`
]
_AOCC = {"measure": {"measure.name": "aocc"}}


@dataclass(frozen=True)
class Origin:
    """The record of how one stored dataset was made.

    Attributes:
        pipeline: The pipeline that makes the dataset again.
        settings: The parameters that it was made with, by top-level parameter.
        inputs: The fingerprint that each input dataset had at the time.
        content: The dataset's own fingerprint. It is None until the dataset is completely saved.
        files_read: The files that the user's solvers read.
        input_settings: The settings that the input datasets were loaded with, by dataset.
        code: The version of each suite and solver of the user's that the settings name.
    """

    pipeline: str
    settings: dict[str, Settings] = field(default_factory=dict)
    inputs: dict[str, str | None] = field(default_factory=dict)
    content: str | None = None
    files_read: FileStates = field(default_factory=dict)
    input_settings: dict[str, Settings] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)


class _FirstReleaseOrigin(Origin):
    """A record that release 0.1.0 wrote, when some parameters had other defaults."""

    def without_unused_inputs(self) -> Origin:
        """Drop the black-box features, which 0.1.0 listed even for selectors that ignored them."""
        if self.settings.get("modeling", {}).get("modeling.features") != "ela":
            return self
        used = {name: it for name, it in self.inputs.items() if name != "selector_feature_shards"}
        return replace(self, inputs=used)

    def with_its_measure(self, name: str) -> Self:
        """Note that the performance is AOCC, which 0.1.0 had no parameter for."""
        return replace(self, settings=self.settings | _AOCC) if name == "performance" else self


@dataclass(frozen=True)
class StaleReason:
    """Why a stored dataset is out of date."""

    dataset: str
    pipeline: str
    cause: str | None  # None if it is out of date only because one of its inputs is


class Provenance:
    """The records of one data folder.

    A dataset that has no record, or that was replaced by hand, counts as given by the user and is
    never out of date.

    Args:
        data_dir: The data folder. The records are in its subfolder `.origins`.
        dependencies: Takes a dataset's name, and returns the files and settings behind it.
        settings: Takes a top-level parameter's name, and returns its present values.
    """

    def __init__(
        self,
        data_dir: Path,
        dependencies: Callable[[str], Dependencies],
        settings: Callable[[str], Settings],
    ) -> None:
        self._data_dir, self._dependencies, self._settings = data_dir, dependencies, settings

    def content(self, name: str) -> str | None:
        """Return the fingerprint of a dataset's files, or None if they are gone."""
        return self._dependencies(name).content()

    def write(self, name: str, origin: Origin) -> None:
        with atomically(_record_file(self._data_dir, name)) as draft:
            write_record(asdict(origin), draft)

    def finish(self, name: str, origin: Origin) -> None:
        """Record that a dataset is completely saved, which may have taken no file at all."""
        content = self.content(name) or Dependencies().content()
        input_settings = {
            source: dict(settings)
            for source in origin.inputs
            if (settings := self._dependencies(source).settings)
        }
        self.write(name, replace(origin, content=content, input_settings=input_settings))

    def stale_reasons(self, names: Collection[str]) -> list[StaleReason]:
        """Return why these datasets, or those that they were made from, are out of date."""
        found: dict[str, list[StaleReason]] = {}

        def is_stale(name: str) -> bool:
            if name not in found:
                found[name] = []
                if origin := self._applicable_origin(name):
                    causes: list[str | None] = [*self._changes(name, origin)]
                    causes += [None for source in origin.inputs if is_stale(source)]
                    del found[name]  # so that the causes in its inputs are listed first
                    found[name] = [StaleReason(name, origin.pipeline, cause) for cause in causes]
            return bool(found[name])

        for name in sorted(names):
            is_stale(name)
        return [reason for reasons in found.values() for reason in reasons]

    def _changes(self, name: str, origin: Origin) -> Iterator[str]:
        if origin.content is None:
            yield f"{name} was left unfinished"
        for root, before in origin.settings.items():
            settings = self._settings(root)
            if isinstance(origin, _FirstReleaseOrigin):
                before = _with_todays_defaults(before, settings)
            yield from _changed_settings(before, settings)
        for source, content in origin.inputs.items():
            now = self._dependencies(source)
            if now.has_changed_since(content):
                yield f"{source} has changed"
            yield from _changed_settings(origin.input_settings.get(source, {}), dict(now.settings))
        for path in changed_files(origin.files_read):
            yield f"{path} has changed"

    def _applicable_origin(self, name: str) -> Origin | None:
        """Return the dataset's record, unless its files were replaced by hand since."""
        origin = read_origin(self._data_dir, name)
        if origin and origin.content and self._dependencies(name).has_changed_since(origin.content):
            return None
        return origin


def recorded_files(data_dir: Path, name: str, dependencies: Dependencies) -> list[Path]:
    """Return those files of a dataset that its record proves to be as a run saved them."""
    origin = read_origin(data_dir, name)
    return (dependencies.files_matching(origin.content) or []) if origin and origin.content else []


def read_origin(data_dir: Path, name: str) -> Origin | None:
    if not (file := _record_file(data_dir, name)).exists():
        return None
    try:
        record = read_record(file)
        if "files_read" in record:
            return Origin(**record)
        return _FirstReleaseOrigin(**record).with_its_measure(name).without_unused_inputs()
    except TypeError as error:
        raise DamagedFileError(file) from error


def _record_file(data_dir: Path, name: str) -> Path:
    return data_dir / ".origins" / f"{quote(name, safe='')}.json"


def _with_todays_defaults(before: Settings, now: Settings) -> Settings:
    for keys, old, new in _CHANGED_DEFAULTS:
        if [before.get(key) for key in keys] == old and [now.get(key) for key in keys] == new:
            return before | dict(zip(keys, new, strict=True))
    return before


def _changed_settings(before: Settings, now: Settings) -> Iterator[str]:
    for key in before | now:
        # A time limit decides whether there is a result, but not what the result is.
        if before.get(key) != now.get(key) and key.partition(".")[2] != "run_timeout":
            yield _describe_change(key, before.get(key), now.get(key))


def _describe_change(key: str, before: Any, now: Any) -> str:
    if isinstance(before or now, dict):
        return f"{key} {'is new' if not before else 'has changed' if now else 'is gone'}"
    was, is_now = ("not set" if value is None else repr(value) for value in (before, now))
    return f"{key} was {was} and is {is_now}"
