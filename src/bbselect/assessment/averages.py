"""Average the runs of each optimizer on each problem."""

import numpy as np
import pandas as pd

from bbselect.problems.table import KEY
from bbselect.running.targets import FINAL_TARGET, LOG_TARGETS


def average_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """Compute the mean AOCC, its standard deviation, and its mean over the even and odd runs.

    `final_score` is the mean final precision on AOCC's scale. A run that starts late by a share s
    of the budget loses at most s times that.
    """
    labels = [*KEY, "algorithm", "engine"]
    is_even = runs["run"] % 2 == 0
    log_precision = np.log10(runs["precision"].clip(lower=FINAL_TARGET))
    final = np.interp(log_precision, LOG_TARGETS[[-1, 0]], [1.0, 0.0])
    scores = runs[[*labels, "aocc"]].assign(
        even=runs["aocc"].where(is_even), odd=runs["aocc"].where(~is_even), final=final
    )
    return scores.groupby(labels, as_index=False).agg(
        runs=("aocc", "size"),
        aocc=("aocc", "mean"),
        aocc_std=("aocc", "std"),
        aocc_even_runs=("even", "mean"),
        aocc_odd_runs=("odd", "mean"),
        final_score=("final", "mean"),
    )
