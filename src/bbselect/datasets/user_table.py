"""A table that the user brings, or the folder of an ASlib scenario."""

from pathlib import Path

import pandas as pd

from bbselect.datasets.base import GivenDataset
from bbselect.formats.aslib_reader import Scenario, read_scenario
from bbselect.formats.user_tables import read_user_table


class UserTableDataset(GivenDataset[pd.DataFrame | Scenario]):
    def read(self, path: Path) -> pd.DataFrame | Scenario:
        return read_scenario(path) if path.is_dir() else read_user_table(path)
