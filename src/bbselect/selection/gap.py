"""The share of the gap between the single and the virtual best solver that a selector closes."""

from functools import lru_cache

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


def resampled_gap_closed(
    gains: Floats,
    gaps: Floats,
    resamples: int = 2000,
    seed: int = 0,
    groups: np.ndarray | None = None,
) -> tuple[float, float, float]:
    """The share of the gap closed, and its 95% bootstrap interval over problems and training sets.

    `gains` (training sets, problems) is a selector's AOCC less the SBS's, or less that of another
    selector for a paired comparison. `gaps` (problems,) is the VBS's less the SBS's.
    Problems with the same label in `groups` are not independent, and are resampled together.
    """
    if not len(gaps) or gaps.mean() <= _NO_GAP:
        return np.nan, np.nan, np.nan
    if groups is not None:
        codes = pd.factorize(groups)[0]
        gains, gaps = np.array([np.bincount(codes, row) for row in gains]), np.bincount(codes, gaps)
    sets, problems = (_resamples(count, resamples, seed) for count in gains.shape)
    gained = (problems @ gains.T * sets).sum(axis=1)
    shares = gap_closed(gained, np.zeros(resamples), problems @ gaps)
    low, high = np.nanquantile(shares, [0.025, 0.975])
    return float(gains.mean() / gaps.mean()), float(low), float(high)


def cross_picked(first: Floats, second: Floats) -> Floats:
    """The VBS without its luck: picked on one half of the runs, and scored on the other.

    Both are mean AOCCs (problems, algorithms); the result (problems,) averages both directions.
    """
    rows = np.arange(len(first))
    return (second[rows, first.argmax(axis=1)] + first[rows, second.argmax(axis=1)]) / 2


def charged(aocc: Floats, final_score: Floats, share: float) -> Floats:
    """A lower bound on AOCC when a sample first takes this share of the budget.

    The run loses its last evaluations, none of which scored above the final score. The sample's
    own points earn nothing here.
    """
    return np.maximum(aocc - share * final_score, 0.0) if share < 1 else np.zeros_like(aocc)


@lru_cache(maxsize=16)
def _resamples(count: int, resamples: int, seed: int) -> Floats:
    """The weight (resamples, count) of each item in each resample."""
    random = np.random.default_rng([seed, count])
    return random.multinomial(count, np.full(count, 1 / count), resamples) / count
