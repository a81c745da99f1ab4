"""How often a run of ours ends with a better value than a peer's run."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from bbselect.arrays import Floats

TIE = 1e-8  # absolute or relative


def pairings(ours: pd.DataFrame, peers: pd.DataFrame) -> pd.DataFrame:
    """Pair each run of ours with each peer's every run on the same problem and budget.

    The column `won` is 1 for a win, 0.5 for a tie and 0 for a loss.
    """
    pairs = ours.merge(peers, on=["group", "problem", "budget_factor"], suffixes=("", "_peer"))
    return pairs.assign(won=wins(pairs["best_value"], pairs["best_value_peer"]))


def wins(ours: ArrayLike, theirs: ArrayLike) -> Floats:
    our, their = np.asarray(ours), np.asarray(theirs)
    is_close = np.isclose(our, their, rtol=0, atol=TIE) | np.isclose(our, their, rtol=TIE, atol=0)
    return np.where(is_close, 0.5, our < their)


def shares_won(pairs: pd.DataFrame, by: str | None = None) -> pd.DataFrame:
    """The share won against each peer, and a 95% interval from resampling the problems."""
    keys = ["peer", by] if by else ["peer"]
    by_problem = pairs.groupby([*keys, "problem"], sort=False)["won"].mean()
    return by_problem.groupby(keys, sort=False).apply(_mean_and_interval).unstack(sort=False)


def _mean_and_interval(shares: pd.Series) -> pd.Series:
    low, high = stats.bootstrap([shares], np.mean, method="percentile", rng=0).confidence_interval
    return pd.Series({"share": shares.mean(), "low": low, "high": high})
