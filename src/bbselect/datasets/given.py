"""Files and folders that the user gives. They are only read."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from bbselect.datasets.base import ReadOnlyDataset, local_path
from bbselect.formats.aslib import Scenario, read_scenario, scenario_files
from bbselect.formats.problem_folder import ProblemDefinitions, problem_files, read_problem_folder
from bbselect.formats.published import Published, published_files, read_published
from bbselect.formats.user_tables import read_user_table
from bbselect.workflow.dependencies import Dependencies

Loaded = TypeVar("Loaded")


class GivenDataset(ReadOnlyDataset[Loaded | None]):
    """An optional file or folder. The dataset loads None if the user gave no path."""

    def __init__(self, path: str | None, metadata: dict[str, Any] | None = None) -> None:
        self.path = local_path(path).expanduser() if path else None
        super().__init__(metadata)

    @abstractmethod
    def read(self, path: Path) -> Loaded: ...

    @abstractmethod
    def files(self, path: Path) -> list[Path]:
        """Return the files that `read` opens."""

    def dependencies(self) -> Dependencies:
        return Dependencies([self.path], self.files(self.path)) if self.path else Dependencies()

    def load(self) -> Loaded | None:
        return self.read(self.path) if self.path else None

    def _describe(self) -> dict[str, Any]:
        return {"path": self.path}


class UserTableDataset(GivenDataset[pd.DataFrame | Scenario]):
    """A table of the user's, or the folder of an ASlib scenario."""

    def read(self, path: Path) -> pd.DataFrame | Scenario:
        return read_scenario(path) if path.is_dir() else read_user_table(path)

    def files(self, path: Path) -> list[Path]:
        return scenario_files(path) if path.is_dir() else [path]


class ProblemFolderDataset(GivenDataset[ProblemDefinitions]):
    """A folder with the three CSV files that define MA-BBOB problems."""

    def read(self, path: Path) -> ProblemDefinitions:
        return read_problem_folder(path)

    def files(self, path: Path) -> list[Path]:
        return list(problem_files(path).values())


class PublishedDataset(GivenDataset[Published]):
    """A problem folder that also has the results of the MA-BBOB paper."""

    def read(self, path: Path) -> Published:
        return read_published(path)

    def files(self, path: Path) -> list[Path]:
        return published_files(path)
