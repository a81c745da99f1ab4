"""Measure how much there is to gain by selecting within a portfolio."""

from itertools import combinations

import pandas as pd

from bbselect.optimizers.registry import PORTFOLIO

SEPARATOR = " + "
SMALLEST_PORTFOLIO = 3
MOST_ENUMERATED = 14  # optimizers, which have 16,000 subsets

_COLUMNS = ["portfolio", "size", "sbs", "sbs_aocc", "vbs_aocc", "gap"]


def portfolio_gaps(aocc: pd.DataFrame) -> pd.DataFrame:
    """Find the single and the virtual best solver of each portfolio.

    `aocc` has a row per problem and a column per optimizer. An optimizer that lacks a result on
    some problem is left out. Among too many to enumerate, only the paper's eight are kept.
    """
    aocc = aocc.dropna(axis=1)
    if aocc.shape[1] > MOST_ENUMERATED:
        aocc = aocc.loc[:, aocc.columns.isin(PORTFOLIO)]
    names, scores, means = aocc.columns, aocc.to_numpy().T.copy(), aocc.mean().to_numpy()
    rows = []
    for size in range(SMALLEST_PORTFOLIO, len(names) + 1):
        for members in map(list, combinations(range(len(names)), size)):
            sbs = members[means[members].argmax()]
            gap = (scores[members].max(axis=0) - scores[sbs]).mean()
            label = SEPARATOR.join(names[members])
            rows.append((label, size, names[sbs], means[sbs], means[sbs] + gap, gap))
    return pd.DataFrame(rows, columns=_COLUMNS)
