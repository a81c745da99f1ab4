"""A dataset as a user might write one for their own catalog."""

import pandas as pd
from kedro.io import AbstractDataset


class PlainCsv(AbstractDataset):
    def __init__(self, filepath):
        self._filepath = filepath

    def save(self, data):
        data.to_csv(self._filepath, index=False)

    def load(self):
        return pd.read_csv(self._filepath)

    def _describe(self):
        return {"filepath": self._filepath}
