"""Find the files behind any catalog entry, including one of a type that the user chose."""

from os import PathLike
from pathlib import Path

from kedro.io import AbstractVersionedDataset, DataCatalog, MemoryDataset
from kedro.io.core import VersionNotFoundError

from bbselect.datasets.base import OwnedFiles
from bbselect.errors import InputError
from bbselect.workflow.dependencies import Dependencies


def dependencies(catalog: DataCatalog, name: str) -> Dependencies:
    """Return the files and settings that decide what an entry loads.

    A dataset can state them with a method `dependencies`. Any other dataset depends on what lies
    at its `filepath` or `path`, and a versioned one on the version that it would load.
    """
    dataset = catalog.get(name)
    if stated := getattr(dataset, "dependencies", None):
        return stated()
    if (place := configured_path(catalog, name)) is None:
        return Dependencies(is_in_catalog=dataset is not None)
    if not _is_versioned(dataset):
        return Dependencies.everything_at(place)
    try:
        file = place / dataset.resolve_load_version() / place.name  # type: ignore[union-attr]
    except VersionNotFoundError:
        return Dependencies([place])
    return Dependencies([place], Dependencies.everything_at(file).files)


def replaced_files(catalog: DataCatalog, name: str) -> list[Path]:
    """Return the places that saving an entry may overwrite or delete."""
    dataset = catalog.get(name)
    if isinstance(dataset, OwnedFiles):
        return dataset.replaced_files()
    if not _is_versioned(dataset):
        return list(dependencies(catalog, name).files)
    if (place := configured_path(catalog, name)) and place.is_file():
        raise InputError(
            f"{name} is versioned, so Kedro needs {place} to be a folder, but it is a file. "
            "Move the file elsewhere, or give the entry another filepath."
        )
    return []


def configured_path(catalog: DataCatalog, name: str) -> Path | None:
    """Return the `filepath` or `path` of an entry, or None if it has neither."""
    dataset = catalog.get(name)
    if isinstance(dataset, OwnedFiles):
        return dataset.path
    if isinstance(dataset, MemoryDataset | None):
        return None
    # The second source also knows datasets that a program added to the catalog.
    entry = catalog.config_resolver.resolve_pattern(name) | catalog.to_config()[0].get(name, {})
    place = entry.get("filepath") or entry.get("path")
    return Path(str(place).removeprefix("file://")) if isinstance(place, str | PathLike) else None


def _is_versioned(dataset: object) -> bool:
    return isinstance(dataset, AbstractVersionedDataset) and bool(dataset.resolve_save_version())
