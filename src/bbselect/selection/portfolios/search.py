"""Search for the portfolio of each size whose virtual best solver is best.

This is the k-median problem, which is NP-hard. The search is a heuristic: the vertex substitution
of Teitz and Bart (1968), from a greedy start and from random ones. One step takes time in
proportion to problems times optimizers, whatever the number of subsets is.
"""

from collections.abc import Iterator

import numpy as np

from bbselect.arrays import Floats, Ints

_RANDOM_STARTS = 20
_TOLERANCE = 1e-12  # as a share of the largest score; a smaller gain is rounding error


def best_portfolios(scores: Floats, largest: int) -> Iterator[Ints]:
    """Yield the columns of the best portfolio of each size, from 1 to `largest` or to all.

    `scores` is (problems, optimizers), and higher is better. Members are listed best mean first.
    Where no optimizer adds anything, the one with the best mean fills the place.
    """
    order = np.argsort(-scores.mean(axis=0), kind="stable")
    scores = np.ascontiguousarray(scores[:, order])
    tolerance = _TOLERANCE * np.abs(scores).max()
    best = np.zeros(1, np.int64)
    yield order[best]
    for size in range(2, min(largest, len(order)) + 1):
        best = _swap_while_better(scores, _with_best_addition(scores, best, tolerance), tolerance)
        random = np.random.default_rng(size)
        for _ in range(_RANDOM_STARTS):
            start = random.choice(len(order), size, replace=False)
            found = _swap_while_better(scores, start, tolerance)
            if virtual_best(scores, found) > virtual_best(scores, best) + tolerance:
                best = found
        yield order[np.sort(best)]


def virtual_best(scores: Floats, members: Ints) -> float:
    """Return the mean over the problems of the best score among these columns."""
    return float(scores[:, members].max(axis=1).mean())


def _with_best_addition(scores: Floats, members: Ints, tolerance: float) -> Ints:
    values = np.maximum(scores, scores[:, members].max(axis=1, keepdims=True)).mean(axis=0)
    values[members] = -np.inf
    return np.append(members, np.argmax(values >= values.max() - tolerance))


def _swap_while_better(scores: Floats, start: Ints, tolerance: float) -> Ints:
    """Make the best exchange of a member for another optimizer, until none gains anything."""
    members, places = start.copy(), np.arange(len(start))
    added, lost = np.empty_like(scores), np.empty_like(scores)
    while True:
        own = scores[:, members]
        second, first = np.sort(own, axis=1)[:, -2:].T
        np.maximum(scores, first[:, None], out=added)
        # Where the member that leaves was the best, the newcomer competes with the second best.
        np.subtract(added, np.maximum(scores, second[:, None], out=lost), out=lost)
        leads = (own.argmax(axis=1) == places[:, None]).astype(float)
        values = (added.sum(axis=0) - leads @ lost) / len(scores)  # (leaving, joining)
        values[:, members] = -np.inf
        leaving, joining = np.unravel_index(values.argmax(), values.shape)
        if not values[leaving, joining] > first.mean() + tolerance:
            return members
        members[leaving] = joining
