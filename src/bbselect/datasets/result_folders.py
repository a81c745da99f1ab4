"""Results that COCO or IOHexperimenter logged earlier, as a table of runs."""

import logging
import os
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from bbselect.datasets.base import ReadOnlyDataset, local_path
from bbselect.errors import InputError
from bbselect.formats.logs.folders import find_logs, read_result_folders
from bbselect.formats.logs.packed import is_packed
from bbselect.workflow.coco_archive import CocoArchive, names_entries
from bbselect.workflow.dependencies import Dependencies

_log = logging.getLogger(__name__)
_OPTIMA = TypeAdapter(dict[str, FiniteFloat], config={"coerce_numbers_to_str": True})


class ResultFoldersDataset(ReadOnlyDataset[pd.DataFrame]):
    """The runs in the user's folders of logs. The table is empty if no folder is given.

    Args:
        folders: A folder, a packed file or the name of an entry of COCO's archive, or a list.
        optima: The least value of each of the user's own functions, by its name.
        metadata: Anything for Kedro's plugins, such as the layer for kedro-viz.
        archive: The address of COCO's archive. Without one, every item is a path.
    """

    def __init__(
        self,
        folders: str | int | Sequence[str | int] | None,
        optima: Mapping[str, float] | None = None,
        metadata: dict[str, Any] | None = None,
        archive: str | None = None,
    ) -> None:
        # YAML reads the name of a folder such as 2009 as a number.
        given = map(str, [folders] if isinstance(folders, str | int) else folders or ())
        paths = {name: local_path(name).expanduser() for name in given}
        self._archive = CocoArchive(str(archive or ""))
        self._entry_names = [name for name in paths if archive and names_entries(name)]
        self.folders = list(
            dict.fromkeys(path for name, path in paths.items() if name not in self._entry_names)
        )
        self._optima = optima
        super().__init__(metadata)

    def load(self) -> pd.DataFrame:
        if not (self.folders or self._entry_names):
            return pd.DataFrame()
        optima = self._checked_optima()
        for folder in self.folders:  # A mistake in any of them stops the run before a download.
            if not folder.exists():
                raise InputError(f"The result folder {folder} does not exist.{self._hint(folder)}")
        entries = self._archive.fetch(self._entry_names) if self._entry_names else {}
        if entries:
            _log.info("Reading from COCO's archive: %s", ", ".join(entries))
        return read_result_folders(*self.folders, optima=optima, entries=entries)

    def dependencies(self) -> Dependencies:
        """Return the logs, the optima, and the folders' names, which tell namesakes apart.

        This never downloads. Entries that are not in the cache count as gone.
        """
        if not (self.folders or self._entry_names):
            return Dependencies()
        logs = find_logs([folder for folder in self.folders if folder.is_dir()])
        logs |= {file.resolve(): file for file in self.folders if is_packed(file)}
        names = []
        if self.folders:
            # Names above this folder never reach a label, so the results may move as a whole.
            root = Path(os.path.commonpath([folder.resolve() for folder in self.folders])).parent
            names = [
                path.relative_to(root).as_posix()
                for file, folder in sorted(logs.items())
                for path in (folder.resolve(), file)
            ]
        optima = {f"result_optima.{name}": value for name, value in self._checked_optima().items()}
        entries = self._archive.files(self._entry_names) if self._entry_names else {}
        places, files = ([*paths, *entries.values()] for paths in (self.folders, sorted(logs)))
        return Dependencies(places, files, [*names, *entries], optima)

    def _hint(self, missing: Path) -> str:
        """Say what else the user may have meant by a path that does not exist."""
        if "*" in str(missing):
            return " Patterns do not apply to paths: list each, or the folder that holds them."
        if similar := get_close_matches(missing.name, [it.name for it in missing.parent.glob("*")]):
            return f" Did you mean {missing.with_name(similar[0])}?"
        if self._archive.url and names_entries(name := f"{missing.as_posix()}!"):
            return f" For the first entry of COCO's archive with that in its name, write {name}"
        return ""

    def _checked_optima(self) -> dict[str, float]:
        try:
            return _OPTIMA.validate_python({} if self._optima is None else self._optima)
        except ValidationError:
            raise InputError(
                "result_optima must give the least value of each function by its name, as in "
                f"{{my_function: 0.0}}, not {self._optima!r}."
            ) from None

    def _describe(self) -> dict[str, Any]:
        return {"folders": [*self.folders, *self._entry_names], "optima": self._optima}
