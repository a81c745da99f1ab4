"""Results that COCO or IOHexperimenter logged earlier, as a table of runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from kedro.io import AbstractDataset, DatasetError
from pydantic import FiniteFloat, TypeAdapter, ValidationError

from bbselect.errors import InputError
from bbselect.formats.logs.folders import read_result_folders

_OPTIMA = TypeAdapter(dict[str, FiniteFloat], config={"coerce_numbers_to_str": True})


class ResultFoldersDataset(AbstractDataset[None, pd.DataFrame]):
    """Loads an empty table when no folder is given."""

    def __init__(
        self,
        folders: str | int | Sequence[str | int] | None,
        optima: Mapping[str, float] | None = None,
        metadata: dict[str, Any] | None = None,
    ) -> None:
        # YAML reads the name of a folder such as 2009 as a number.
        names = [folders] if isinstance(folders, str | int) else folders or ()
        self.folders = list(dict.fromkeys(Path(str(name)).expanduser() for name in names))
        self._optima = optima
        self.metadata = metadata

    def load(self) -> pd.DataFrame:
        if not self.folders:
            return pd.DataFrame()
        try:
            optima = _OPTIMA.validate_python({} if self._optima is None else self._optima)
        except ValidationError:
            raise InputError(
                "result_optima must give the least value of each function by its name, as in "
                f"{{my_function: 0.0}}, not {self._optima!r}."
            ) from None
        return read_result_folders(*self.folders, optima=optima)

    def save(self, data: None) -> None:
        raise DatasetError("Result folders are read-only.")

    def _exists(self) -> bool:
        return True

    def _describe(self) -> dict[str, Any]:
        return {"folders": self.folders, "optima": self._optima}
