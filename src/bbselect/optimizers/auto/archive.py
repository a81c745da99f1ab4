"""What all episodes of a run share: the best point, the latest points, and the random stream."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, normal, uniform
from bbselect.problems.box import LOWER, UPPER

Records = NDArray[Any]

ROUNDING = 4 * float(np.finfo(float).eps)  # values this close, in relative terms, count as equal

_SUMMARY = np.dtype(
    [
        ("budget", "i8"),
        ("width", "i8"),  # how many points can be evaluated at the same time
        ("evaluations", "i8"),
        ("stored", "i8"),  # how many finite values the ring of latest points has been given
        ("newest", "i8"),
        ("best_value", "f8"),
        # The current search reports these, so that the policy can tell how it is doing.
        ("radius", "f8"),  # the length of its steps
        ("spread", "f8"),  # how much its values differ
        ("trust", "f8"),  # from 0 to 1: how well its model, or its moves, have worked of late
    ]
)


class Archive(NamedTuple):
    streams: Streams  # (1,)
    summary: Records  # (1,) of _SUMMARY
    best: Floats  # (d,)
    points: Floats  # (n, d) a ring of the latest points that have a finite value
    values: Floats  # (n,)
    tuning: Records  # (1,)


def new_archive(
    streams: Streams, dimension: int, budget: int, width: int, size: int, tuning: Records
) -> Archive:
    summary = np.zeros(1, _SUMMARY)
    summary["budget"], summary["width"], summary["best_value"] = budget, width, np.inf
    points = np.zeros((size, dimension))
    return Archive(streams, summary, np.zeros(dimension), points, np.zeros(size), tuning)


@inline
def remember(archive: Archive, point: Floats, value: float) -> None:
    summary = archive.summary[0]
    if value < math.inf:
        slot = summary.newest = (
            summary.newest + 1 if summary.newest + 1 < len(archive.values) else 0
        )
        summary.stored += 1
        archive.values[slot] = value
        copy(point, archive.points[slot])
    if value < summary.best_value:
        summary.best_value = value
        copy(point, archive.best)


@inline
def slot_of(archive: Archive, age: int) -> int:
    """Where in the ring a point is. The newest has the age 0."""
    slot = archive.summary[0].newest - age
    return slot if slot >= 0 else slot + len(archive.values)


@inline
def copy(source: Floats, target: Floats) -> None:
    for j in range(len(source)):
        target[j] = source[j]


@inline
def clip(x: float) -> float:
    return min(max(x, LOWER), UPPER)


@inline
def anywhere(archive: Archive) -> float:
    """A uniform coordinate."""
    return LOWER + (UPPER - LOWER) * uniform(archive.streams, 0)


@inline
def gaussian(archive: Archive) -> float:
    return normal(archive.streams, 0)


@inline
def chance(archive: Archive) -> float:
    return uniform(archive.streams, 0)


@inline
def log_uniform(archive: Archive, low: float, high: float) -> float:
    return low * math.exp(math.log(high / low) * chance(archive))
