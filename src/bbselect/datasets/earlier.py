"""A table of an earlier run, for a step that comes before the one that makes it."""

import pandas as pd
from kedro.io import DatasetError

from bbselect.datasets.base import LocalDataset
from bbselect.workflow.storage import DamagedFileError, read_table


class EarlierTableDataset(LocalDataset[None, pd.DataFrame | None]):
    """Loads None if the table is not stored."""

    def load(self) -> pd.DataFrame | None:
        try:
            return read_table(self.path)
        except DamagedFileError:
            return None

    def save(self, data: None) -> None:
        raise DatasetError(f"{self.path} is saved under another name.")

    def _exists(self) -> bool:
        return True
