"""Reduce millions of hitting times to the two small tables that the report draws."""

import pandas as pd

from bbselect.assessment.measures import AOCC, Measure
from bbselect.assessment.runtimes import Trials, ecdf_table, ert_table
from bbselect.running.targets import HITTING_TIME_COLUMNS

_LABELS = ["dimension", "kind", "algorithm"]


def summarize_runtimes(
    runs: pd.DataFrame, problems: pd.DataFrame, measure: Measure = AOCC
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Compute the ECDF and the ERT for each dimension, kind of problem and optimizer.

    The runs count up to the measure's budget. A simulated restart stays on its run's problem. An
    optimizer that ran on only some problems of a kind is left out. Both tables are empty if the
    runs have no hitting times.
    """
    if runs.empty or not set(HITTING_TIME_COLUMNS) <= set(runs):
        return pd.DataFrame(), pd.DataFrame()
    ecdfs, erts = {}, {}
    positions = runs.groupby(["dimension", "algorithm"]).indices
    # Taking rows from a column of text copies all of it, so the loop sees numbers only.
    codes, names = pd.factorize(runs["problem"], sort=True)
    numbers = measure.hitting_times(runs).assign(problem=codes)
    for (dimension, kind), family in problems.groupby(["dimension", "kind"]):
        is_of_kind = names.isin(family["problem"])
        for algorithm in sorted(name for d, name in positions if d == dimension):
            rows = positions[dimension, algorithm]
            trials = Trials.of(numbers.iloc[rows[is_of_kind[codes[rows]]]], pool="problem")
            if len(trials.sizes) == len(family):
                ecdfs[dimension, kind, algorithm] = ecdf_table(trials, dimension)
                erts[dimension, kind, algorithm] = ert_table(trials)
    return _joined(ecdfs), _joined(erts)


def _joined(tables: dict[tuple[int, str, str], pd.DataFrame]) -> pd.DataFrame:
    if not tables:
        return pd.DataFrame()
    return pd.concat(tables, names=_LABELS).reset_index(_LABELS).reset_index(drop=True)
