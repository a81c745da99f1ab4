"""A table that the user brings."""

from pathlib import Path

import pandas as pd

from bbselect.datasets.base import GivenDataset
from bbselect.user_tables import read_user_table


class UserTableDataset(GivenDataset[pd.DataFrame]):
    def read(self, path: Path) -> pd.DataFrame:
        return read_user_table(path)
