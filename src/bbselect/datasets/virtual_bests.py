"""COCO's virtual bests, which the benchmarking report draws as references."""

import pandas as pd

from bbselect.datasets.base import ReadOnlyDataset
from bbselect.formats.virtual_bests import read_virtual_bests


class VirtualBestsDataset(ReadOnlyDataset[pd.DataFrame]):
    """The ERTs that the installed cocopp ships. The table is empty without cocopp."""

    def load(self) -> pd.DataFrame:
        return read_virtual_bests()

    def _describe(self) -> dict[str, str]:
        return {"package": "cocopp"}
