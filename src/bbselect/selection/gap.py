"""The share of the gap between the single and the virtual best solver that a selector closes."""

import numpy as np
import pandas as pd

from bbselect.arrays import Floats

_NO_GAP = 1e-12  # rounding error of a mean AOCC


def gap_closed(selector: Floats, sbs: Floats, vbs: Floats) -> Floats:
    """From mean AOCCs on a test set. NaN where there is no gap to close."""
    gap = np.asarray(vbs - sbs)
    return (selector - sbs) / np.where(gap > _NO_GAP, gap, np.nan)


def achieved(aocc: pd.DataFrame, choices: pd.Series) -> Floats:
    """The AOCC of the chosen algorithm on each row of a problems-by-algorithms table."""
    return aocc.to_numpy()[np.arange(len(aocc)), aocc.columns.get_indexer(choices)]
