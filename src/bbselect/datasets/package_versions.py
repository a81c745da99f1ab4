"""The versions of the installed packages, for the nodes that record or show them."""

import platform
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata as installed
from typing import Any

from kedro.io import MemoryDataset


class PackageVersionsDataset(MemoryDataset):
    """Loads the version of Python, and of each listed package that is installed, by name.

    It is not stored, so a new version outdates no stored result.
    """

    def __init__(self, packages: Iterable[str], metadata: dict[str, Any] | None = None) -> None:
        versions = {"Python": platform.python_version()}
        for package in packages:
            with suppress(installed.PackageNotFoundError):
                versions[package] = installed.version(package)
        super().__init__(versions, metadata=metadata)
