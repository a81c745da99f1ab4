"""The tests that make an advisor abstain."""

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.landscape.distances import distances

FALSE_ALARMS = 0.01  # the share of unseen training problems that count as unlike the others
LEAST_STRUCTURE = 3.0  # standard deviations above what independent values give

_SIGNIFICANT = 1.645  # one-sided, at 5%
_NEIGHBOURS = 5


def remoteness(apart: Floats) -> Floats:
    """How far each sample is from its nearest training problems, given (samples, problems)."""
    return np.sort(apart, axis=1)[:, :_NEIGHBOURS].mean(axis=1)


def structure(points: Floats, values: Floats) -> Floats:
    """How alike the ranks of neighbours are, for each sample (m, n): a z-score of Moran's I.

    Very rugged training problems look like noise at this size, so `remoteness` lets noise pass.
    """
    count = len(points)
    neighbours = np.argsort(distances(points, points), axis=1)[:, 1 : _NEIGHBOURS + 1]
    links = np.zeros((count, count))
    np.put_along_axis(links, neighbours, 1.0, axis=1)
    links = np.maximum(links, links.T)
    ranks = pd.DataFrame(values).rank(axis=1).to_numpy() - (count + 1) / 2
    variance = np.square(ranks).mean(axis=1)
    agreement = (ranks @ links * ranks).sum(axis=1) / np.where(variance > 0, variance, 1.0)
    return agreement / np.sqrt(2 * links.sum())


def least_signal(signals: Floats, gains: Floats, groups: np.ndarray) -> float:
    """The signal above which leaving the SBS has brought the largest assured gain.

    A gain is assured as far as the lower end of its confidence interval. If none is, the result is
    infinite. All arrays are of problems that the predicting selector had not seen, and where it
    left the SBS. The gains of one group, such as a function's instances, are one observation.
    """
    order = np.argsort(-signals)
    signals, gains = signals[order], gains[order]
    of_group = pd.Series(gains).groupby(groups[order]).cumsum().to_numpy()
    squares = np.cumsum(np.square(of_group) - np.square(of_group - gains))
    assured = np.cumsum(gains) - _SIGNIFICANT * np.sqrt(np.maximum(squares, 0))
    if not (assured > 0).any():
        return np.inf
    return float(np.r_[signals[1:], 0][assured.argmax()])
