"""Average the runs of each optimizer on each problem."""

import numpy as np
import pandas as pd

from bbselect.assessment.measures import AOCC, Measure
from bbselect.problems.table import KEY
from bbselect.running.targets import LOG_TARGETS

_LABELS = [*KEY, "algorithm", "engine"]


def average_runs(runs: pd.DataFrame, measure: Measure = AOCC) -> pd.DataFrame:
    """Compute the score of all runs, its standard deviation, and that of the even and odd runs.

    The columns are named after AOCC whatever the measure is. Any measure but the paper's is named
    in the column `measure`, and ERT and precision also get a column with their plain value.

    `aocc_even_variance` estimates the variance of the even runs' score from those runs alone. It is
    NaN with fewer than three runs.

    `final_score` is the mean final precision on AOCC's scale. A run that starts late by a share s
    of the budget loses at most s times that.
    """
    grouped = runs.groupby(_LABELS)
    counts, groups = grouped.size(), grouped.ngroup().to_numpy()
    terms, number = measure.terms(runs), runs["run"]
    whole = terms.groupby(groups).mean().set_axis(counts.index)

    def score_of(is_chosen: pd.Series) -> pd.Series:
        means = terms.where(is_chosen, axis=0).groupby(groups).mean()
        return measure.score(means.set_axis(counts.index), counts)

    # Every second even run is set against the others. The two scores differ by noise alone.
    first, second = number % 4 == 0, number % 4 == 2
    m, n = (part.groupby(groups).sum().to_numpy() for part in (first, second))
    even_variance = (score_of(first) - score_of(second)) ** 2 * (m * n) / (m + n) ** 2
    final = np.interp(measure.log_precision(runs), LOG_TARGETS[[-1, 0]], [1.0, 0.0])
    columns = {
        "runs": counts,
        "aocc": measure.score(whole, counts),
        # An ERT belongs to all runs together, so it has no deviation among them.
        "aocc_std": terms["score"].groupby(groups).std().to_numpy() if "score" in terms else np.nan,
        "aocc_even_runs": score_of(number % 2 == 0),
        "aocc_odd_runs": score_of(number % 2 == 1),
        "aocc_even_variance": even_variance,
        "final_score": pd.Series(final).groupby(groups).mean().to_numpy(),
    }
    if measure.name != "aocc":
        columns[measure.name] = measure.plain_value(whole)
    if not measure.is_papers:
        columns["measure"] = measure.label
    return pd.DataFrame(columns).reset_index()
