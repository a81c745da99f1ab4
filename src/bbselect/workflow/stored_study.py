"""Read a finished study from its data folder, without Kedro. docs/data.md describes the files."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from bbselect.errors import InputError
from bbselect.running.own_code import OwnCode
from bbselect.running.own_files import changed_files
from bbselect.workflow.provenance import Origin, read_origin
from bbselect.workflow.storage import read_record, read_table

_FOLDERS = {
    "problems": "02_intermediate",
    "features": "04_feature",
    "selected_features": "05_model_input",
    "instance_sets": "05_model_input",
    "portfolio_aocc": "05_model_input",
    "selector_feature_shards": "05_model_input",
    "own_feature_shards": "05_model_input",
    "selectors": "06_models",
}


@dataclass(frozen=True)
class StoredStudy:
    """The selectors of a data folder, with the tables and settings that they were made from."""

    folder: Path

    def table(self, name: str) -> pd.DataFrame:
        path = self.folder / _FOLDERS[name] / name
        if name.endswith("_shards"):
            keys = read_record(self._existing(path / "manifest.json"))["shards"]
            return pd.concat(read_table(self._existing(path / f"{key}.parquet")) for key in keys)
        return read_table(self._existing(path.with_suffix(".parquet")))

    def parameters(self, root: str) -> dict[str, Any]:
        """Return the values under a top-level parameter. There are none if it had no part."""
        prefix = f"{root}."
        return {
            name.removeprefix(prefix): value
            for origin in reversed(self._origins)  # so that the selectors' own record prevails
            for name, value in origin.settings.get(root, {}).items()
        }

    def changes(self) -> Iterator[str]:
        """Name the user's code and files behind the selectors that have changed since.

        Code that cannot be found from here is passed over, so a study can be used from any folder.
        """
        versions = {item for origin in self._origins for item in origin.code.items()}
        for reference, version in sorted(versions):
            if (code := OwnCode(reference)).is_found and code.version != version:
                yield f"The code of {reference}"
        for origin in self._origins:
            yield from changed_files(origin.files_read)

    @cached_property
    def _origins(self) -> list[Origin]:
        if (origin := read_origin(self.folder, "selectors")) is None or not origin.content:
            raise InputError(
                f"{self.folder} holds no finished selectors. Name the data_dir of a study that "
                "has run up to the pipeline modeling."
            )
        return list(self._with_sources(origin))

    def _with_sources(self, origin: Origin) -> Iterator[Origin]:
        yield origin
        for name, content in origin.inputs.items():
            if source := read_origin(self.folder, name):
                if source.content != content:
                    raise InputError(
                        f"The selectors in {self.folder} are out of date, because {name} has "
                        "changed since they were trained. Run the study again."
                    )
                yield from self._with_sources(source)

    def _existing(self, file: Path) -> Path:
        if not file.is_file():
            raise InputError(f"The study in {self.folder} lacks {file.relative_to(self.folder)}.")
        return file
