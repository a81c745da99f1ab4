"""The share of the gap between the single and the virtual best solver that a selector closes."""

from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bbselect.arrays import Floats

_NO_GAP = 1e-12  # rounding error of a mean AOCC


def gap_closed(selector: Floats, sbs: Floats, vbs: Floats) -> Floats:
    """Compute the gap closed from mean AOCCs on a test set. It is NaN where there is no gap."""
    gap = np.asarray(vbs - sbs)
    return (selector - sbs) / np.where(gap > _NO_GAP, gap, np.nan)


def achieved(results: pd.DataFrame, choices: ArrayLike) -> Floats:
    """Look up the result of the optimizer that was chosen for each problem.

    `results` has a row per problem and a column per optimizer. `choices` holds names, in the shape
    (problems,) or (training sets, problems).
    """
    names = np.asarray(choices)
    columns = results.columns.get_indexer(names.ravel()).reshape(names.shape)
    return results.to_numpy()[np.arange(len(results)), columns]


def resampled_gap_closed(
    gains: Floats,
    gaps: Floats,
    resamples: int = 2000,
    seed: int = 0,
    groups: np.ndarray | None = None,
) -> tuple[float, float, float]:
    """Return the gap closed, and its 95% bootstrap interval over problems and training sets.

    `gains` (training sets, problems) is a selector's AOCC minus the SBS's, or minus that of another
    selector for a paired comparison. `gaps` (problems,) is the VBS's AOCC minus the SBS's.
    Problems with the same label in `groups` are not independent, and are resampled together.
    """
    if not len(gaps) or gaps.mean() <= _NO_GAP:
        return np.nan, np.nan, np.nan
    if groups is not None:
        codes = pd.factorize(groups)[0]
        gains = np.array([np.bincount(codes, row) for row in gains])
        gaps = np.bincount(codes, gaps).astype(float)
    sets, problems = (_resamples(count, resamples, seed) for count in gains.shape)
    gained = (problems @ gains.T * sets).sum(axis=1)
    shares = gap_closed(gained, np.zeros(resamples), problems @ gaps)
    low, high = np.nanquantile(shares, [0.025, 0.975])
    return float(gains.mean() / gaps.mean()), float(low), float(high)


def cross_picked(first: Floats, second: Floats) -> Floats:
    """Score the VBS without its luck: pick on one half of the runs, and score on the other.

    Both arguments are mean AOCCs (problems, optimizers). The result averages the two directions.
    """
    rows = np.arange(len(first))
    return (second[rows, first.argmax(axis=1)] + first[rows, second.argmax(axis=1)]) / 2


def charged(aocc: Floats, final_score: Floats, share: float) -> Floats:
    """Bound the AOCC from below when a sample first takes this share of the budget.

    The run loses its last evaluations, none of which scored above the final score. The sample's
    own points earn nothing here.
    """
    return np.maximum(aocc - share * final_score, 0.0) if share < 1 else np.zeros_like(aocc)


@lru_cache(maxsize=16)
def _resamples(count: int, resamples: int, seed: int) -> Floats:
    """Draw the weight of each item in each bootstrap sample, in the shape (resamples, count)."""
    random = np.random.default_rng([seed, count])
    return random.multinomial(count, np.full(count, 1 / count), resamples) / count
