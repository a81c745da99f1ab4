"""Runs whose measures can be worked out by hand."""

import numpy as np
import pandas as pd

from bbselect.running.targets import HITTING_TIME_COLUMNS


def runs_that_hit(times, evaluations=100, targets=51, **labels):
    """Each run hits its first `targets` targets all at its time, and no other."""
    is_hit = np.arange(51) < np.reshape(targets, (-1, 1))
    table = pd.DataFrame(
        np.where(is_hit, np.reshape(times, (-1, 1)), np.inf), columns=HITTING_TIME_COLUMNS
    )
    labels = {"dimension": 2, "function": 1, "algorithm": "a", **labels}
    return table.assign(evaluations=evaluations, **labels)
