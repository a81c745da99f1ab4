"""Results that COCO or IOHexperimenter logged earlier, as a table of runs."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from bbselect.datasets.base import ReadOnlyDataset, local_path
from bbselect.errors import InputError
from bbselect.formats.logs.folders import find_logs, read_result_folders
from bbselect.workflow.dependencies import Dependencies

_OPTIMA = TypeAdapter(dict[str, FiniteFloat], config={"coerce_numbers_to_str": True})


class ResultFoldersDataset(ReadOnlyDataset[pd.DataFrame]):
    """The runs in the user's folders of logs. The table is empty if no folder is given.

    Args:
        folders: One folder, or a list of them.
        optima: The least value of each of the user's own functions, by its name.
        metadata: Anything for Kedro's plugins, such as the layer for kedro-viz.
    """

    def __init__(
        self,
        folders: str | int | Sequence[str | int] | None,
        optima: Mapping[str, float] | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        # YAML reads the name of a folder such as 2009 as a number.
        names = [folders] if isinstance(folders, str | int) else folders or ()
        self.folders = list(dict.fromkeys(local_path(name).expanduser() for name in names))
        self._optima = optima
        super().__init__(metadata)

    def load(self) -> pd.DataFrame:
        if not self.folders:
            return pd.DataFrame()
        return read_result_folders(*self.folders, optima=self._checked_optima())

    def dependencies(self) -> Dependencies:
        """Return the logs, the optima, and the folders' names, which tell namesakes apart."""
        if not self.folders:
            return Dependencies()
        logs = find_logs([folder for folder in self.folders if folder.is_dir()])
        # Names above this folder never reach a label, so the results may move as a whole.
        root = Path(os.path.commonpath([folder.resolve() for folder in self.folders])).parent
        names = [
            path.relative_to(root).as_posix()
            for file, folder in sorted(logs.items())
            for path in (folder.resolve(), file)
        ]
        optima = {f"result_optima.{name}": value for name, value in self._checked_optima().items()}
        return Dependencies(self.folders, sorted(logs), names, optima)

    def _checked_optima(self) -> dict[str, float]:
        try:
            return _OPTIMA.validate_python({} if self._optima is None else self._optima)
        except ValidationError:
            raise InputError(
                "result_optima must give the least value of each function by its name, as in "
                f"{{my_function: 0.0}}, not {self._optima!r}."
            ) from None

    def _describe(self) -> dict[str, Any]:
        return {"folders": self.folders, "optima": self._optima}
