"""Files and folders that the user gives."""

from pathlib import Path

import pandas as pd

from bbselect.datasets.base import GivenDataset
from bbselect.formats.aslib import Scenario, read_scenario
from bbselect.formats.problem_folder import ProblemDefinitions, read_problem_folder
from bbselect.formats.published import Published, read_published
from bbselect.formats.user_tables import read_user_table


class UserTableDataset(GivenDataset[pd.DataFrame | Scenario]):
    def read(self, path: Path) -> pd.DataFrame | Scenario:
        return read_scenario(path) if path.is_dir() else read_user_table(path)


class ProblemFolderDataset(GivenDataset[ProblemDefinitions]):
    pattern = "*.[cC][sS][vV]"

    def read(self, path: Path) -> ProblemDefinitions:
        return read_problem_folder(path)


class PublishedDataset(GivenDataset[Published]):
    pattern = "*.[cC][sS][vV]"

    def read(self, path: Path) -> Published:
        return read_published(path)
