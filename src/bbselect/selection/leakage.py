"""Finds features that give performance away, from which a selector would only read the answer."""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from bbselect.arrays import Floats

_FEWEST_STEPS = 9  # two unrelated columns rise together so often once in a million times
_SCREENING_CORRELATION = 0.5  # of ranks; a pair below it is not examined
_MOST_ROWS = 0.8
_FALSE_ALARMS = 1e-8  # for one pair of a feature and an outcome, of which there are thousands
_MOST_ALGORITHMS_IN_PAIRS = 30

# The least rank correlation, and its least z-score, at which a feature tracks an algorithm.
_TRACKS = 0.9, 5.7
_NAMESAKE_TRACKS = 0.3, 3.0


class Leak(NamedTuple):
    reason: str
    is_copy: bool  # it equals an algorithm's results; any other leak might be a true feature
    is_doubtful: bool = False  # a very good feature would look the same, so the user must decide


def find_leaks(
    features: pd.DataFrame, scores: pd.DataFrame, other_results: pd.DataFrame
) -> dict[str, Leak]:
    """Return the features that copy performance, follow from it, or track it very closely.

    The tables have the same rows. `scores` has a column for each algorithm, and `other_results` has
    further measurements, such as those of algorithms that are left out.
    """
    features, scores, other_results = (
        table.where(np.isfinite(table)) for table in (features, scores, other_results)
    )
    results = pd.concat([scores, other_results], axis=1)
    leaks: dict[str, Leak] = {}
    followed: dict[str, list[str]] = {}
    with np.errstate(all="ignore"):
        for name, result, x, y in _pairs_of_columns(features, results):
            if _is_equal(x, y):
                leaks.setdefault(name, Leak(f"is a copy of {result}", is_copy=result in scores))
            elif _is_monotone(x, y):
                followed.setdefault(name, []).append(result)
        # A copy has one original. What several algorithms follow, such as a size, is a cause.
        causes = [
            name
            for name, found in followed.items()
            if len(scores.loc[:, scores.columns.isin(found)].T.drop_duplicates()) > 1
        ]
        for name in followed.keys() - causes:
            reason = f"orders the problems exactly as {followed[name][0]} does"
            leaks.setdefault(name, Leak(reason, is_copy=False))
        rest = features.drop(columns=[*leaks, *causes])
        derived = pd.DataFrame(dict(_derived(scores)))
        for name, result, x, y in _pairs_of_columns(rest, derived, only_correlated=True):
            if _is_monotone(x, y):
                leaks.setdefault(name, Leak(f"follows from {result}", is_copy=False))
        tracking = dict(_tracking(rest, scores))
    rest = rest.loc[:, rest.nunique().between(2, scores.shape[1])]
    for outcome, labels in _outcomes(scores) if not rest.empty else []:
        for name in _determined_by(labels, rest):
            leaks.setdefault(name, Leak(f"tells {outcome}", is_copy=False))
    return dict(sorted((tracking | leaks).items()))


def _tracking(features: pd.DataFrame, scores: pd.DataFrame) -> Iterator[tuple[str, Leak]]:
    """Yield the features that resemble a second measurement of one algorithm's runs.

    A true feature, such as a size, moves all algorithms. So the correlation that counts is the
    partial one, which remains when the other algorithms' results are accounted for.
    """
    ranks, score_ranks = features.rank(pct=True), scores.rank(pct=True)
    for algorithm, own in score_ranks.items():
        others = score_ranks.drop(columns=algorithm).mean(axis=1).fillna(0.5)
        x = np.where(own.notna().to_numpy()[:, None], ranks.to_numpy(float), np.nan)
        has_value = ~np.isnan(x)
        x, y, z = (
            _unit_columns(np.where(has_value, column, np.nan))
            for column in (x, own.to_numpy()[:, None], others.to_numpy()[:, None])
        )
        plain, xz, yz = ((a * b).sum(axis=0) for a, b in ((x, y), (x, z), (y, z)))
        partial = np.nan_to_num((plain - xz * yz) / np.sqrt((1 - xz**2) * (1 - yz**2) + 1e-9))
        for name, r, advantage, count in zip(
            features, np.abs(plain), np.abs(partial), has_value.sum(axis=0), strict=True
        ):
            if _words(str(algorithm)) in _words(name) and _exceeds(
                max(r, advantage), count, *_NAMESAKE_TRACKS
            ):
                reason = f"is named after {algorithm} and tracks its results"
            elif _exceeds(advantage, count, *_TRACKS):
                reason = (
                    f"tracks the advantage of {algorithm} with a correlation of {advantage:.2f}"
                )
            else:
                continue
            yield name, Leak(reason, is_copy=False, is_doubtful=True)


def _unit_columns(values: Floats) -> Floats:
    """Centre each column and scale it to length 1. Missing values and constant columns become 0."""
    centred = np.nan_to_num(values - np.nansum(values, axis=0) / np.isfinite(values).sum(axis=0))
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9)


def _exceeds(correlation: float, count: int, least: float, least_z_score: float) -> bool:
    z_score = np.arctanh(min(correlation, 0.999)) * np.sqrt(max(count - 4, 0))
    return bool(correlation > least and z_score > least_z_score)


def _words(name: str) -> str:
    """Spell `cmaWall` and `CMA_wall` as " cma wall ", so that `in` matches whole words."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", f" {name} ").lower()


def _derived(scores: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Yield the columns that people compute from a problem's results and keep beside them."""
    lowest, highest = scores.min(axis=1), scores.max(axis=1)
    for statistic in ("min", "max", "mean", "median", "std"):
        yield f"the {statistic} of the results", getattr(scores, statistic)(axis=1)
    yield "the range of the results", highest - lowest
    for name, column in scores.items():
        for which, extreme in (("lowest", lowest), ("highest", highest)):
            yield f"the difference of {name} and the {which} result", column - extreme
            yield f"the ratio of {name} to the {which} result", column / extreme
    for first, second in _pairs(scores):
        yield f"the difference of {first} and {second}", scores[first] - scores[second]
        yield f"the ratio of {first} to {second}", scores[first] / scores[second]


def _outcomes(scores: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Ways to say who won. They are missing where there is a tie, which anyone may have broken."""
    ranks = scores.rank(axis=1, method="min")
    ranks = ranks.where(ranks == scores.rank(axis=1, method="max"))
    for which, rank in (("lowest", 1), ("highest", scores.shape[1])):
        has_rank = ranks == rank
        winners = has_rank.idxmax(axis=1).where(has_rank.any(axis=1))
        yield f"which algorithm has the {which} result", winners
    for name, column in ranks.items():
        yield f"the rank of {name}", column
    for first, second in _pairs(scores):
        yield f"whether {first} beats {second}", np.sign(scores[first] - scores[second])


def _pairs(scores: pd.DataFrame) -> list[tuple[str, str]]:
    return list(combinations(scores, 2)) if scores.shape[1] <= _MOST_ALGORITHMS_IN_PAIRS else []


def _pairs_of_columns(
    features: pd.DataFrame, results: pd.DataFrame, only_correlated: bool = False
) -> Iterator[tuple[str, str, Floats, Floats]]:
    """The names and finite values of each feature and result that correlate or share values."""
    feature_ranks, result_ranks = (
        _unit_columns(table.rank().to_numpy(float)) for table in (features, results)
    )
    correlations = np.abs(feature_ranks.T @ result_ranks)
    xs, ys = features.to_numpy(float), results.to_numpy(float)
    is_suspect = correlations > _SCREENING_CORRELATION
    if not only_correlated:
        for j, y in enumerate(ys.T):
            is_suspect[:, j] |= (xs == y[:, None]).sum(axis=0) > _FEWEST_STEPS
    for i, j in np.argwhere(is_suspect):
        if (both := np.isfinite(xs[:, i]) & np.isfinite(ys[:, j])).any():
            yield features.columns[i], results.columns[j], xs[both, i], ys[both, j]


def _is_equal(x: Floats, y: Floats) -> bool:
    """Whether they are equal on every problem, or on too many for a coincidence."""
    is_same = np.isclose(x, y, rtol=1e-6, atol=0)
    # The commonest value, such as a time-out or 0, is often shared, or else written otherwise.
    values, counts = np.unique(y, return_counts=True)
    is_telling = y != values[counts.argmax()]
    return bool(is_same.all() and is_telling.any()) or (
        len(np.unique(y[is_same])) > _FEWEST_STEPS and is_same[is_telling].mean() >= _MOST_ROWS
    )


def _is_monotone(x: Floats, y: Floats) -> bool:
    """Whether x only rises, or only falls, with y. Ties are allowed, since rounding makes them."""
    y = y.astype(np.float32).astype(float)  # differences that are equal but for rounding error tie
    for direction in (x, -x):
        order = np.lexsort((direction, y))
        steps = np.diff(direction[order])
        if (steps >= 0).all() and ((steps > 0) & (np.diff(y[order]) > 0)).sum() >= _FEWEST_STEPS:
            return True
    return False


def _determined_by(labels: pd.Series, features: pd.DataFrame) -> Iterator[str]:
    """The features that have one value for each label, where chance would not explain it."""
    groups = features.groupby(labels)
    values = groups.max()
    sizes = groups.count()
    for name in features.columns[~(values > groups.min()).any()]:
        shares = sizes[name].groupby(values[name]).transform("sum") / sizes[name].sum()
        if (shares ** (sizes[name] - 1)).prod() < _FALSE_ALARMS:
            yield name
