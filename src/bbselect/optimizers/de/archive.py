"""nevergrad's archive of evaluated points, and the pessimistic best that it picks from them.

nevergrad assumes noise. It ranks a point by its mean loss plus a margin, which is about 70.7 after
one evaluation and about 0 after two equal ones. So a point that happens to be evaluated twice stays
"best" until a lower one is also seen twice, or one is lower by 70.7. Whether a point counts as seen
before depends on pruning, which is therefore part of the algorithm too.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine

CAPACITY = 1000  # pruned on reaching this size
KEPT = 100  # at most, by each of the optimistic, mean and pessimistic estimates

_MARGIN_FACTOR = 0.1
_FIRST_MARGIN = _MARGIN_FACTOR * math.sqrt(1e6 / 2)  # from a prior variance of 1e6
_LARGEST_REPEATED_LOSS = 1e10

_NONE = -1
_HASH_BITS = 12
_BUCKETS = 2**_HASH_BITS
_GOLDEN_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LEAVES = 1024  # the power of two above CAPACITY

_ENTRY = np.dtype([("mean_loss", "f8"), ("mean_square", "f8"), ("margin", "f8"), ("count", "i8")])
_STATUS = np.dtype(
    [
        ("length", "i8"),
        ("in_tree", "i8"),  # the entries before this one have their leaves
        ("best_entry", "i8"),  # _NONE if it was pruned: it stays the best all the same
        ("best_estimate", "f8"),
    ]
)


class Archive(NamedTuple):
    """The entries of each run, oldest first."""

    status: NDArray[Any]  # (runs,) of _STATUS
    best_point: Floats  # (runs, d)
    points: Floats  # (runs, capacity, d)
    entries: NDArray[Any]  # (runs, capacity) of _ENTRY
    buckets: NDArray[np.int16]  # (runs, buckets) hash table from points to entries
    tree: Floats  # (runs, 2 leaves) node i is the lower pessimistic estimate of nodes 2i and 2i + 1
    scratch: Floats  # (2, capacity)


def empty_archive(runs: int, dimension: int) -> Archive:
    return Archive(
        status=np.full(runs, np.array((0, 0, _NONE, np.inf), _STATUS)),
        best_point=np.zeros((runs, dimension)),
        points=np.empty((runs, CAPACITY, dimension)),
        entries=np.empty((runs, CAPACITY), _ENTRY),
        buckets=np.full((runs, _BUCKETS), _NONE, np.int16),
        tree=np.full((runs, 2 * _LEAVES), np.inf),
        scratch=np.empty((2, CAPACITY)),
    )


@inline
def remember(archive: Archive, run: int, point: Floats, loss: float) -> None:
    """Record one evaluation, and bring `best_point` up to date."""
    status, entries, points = archive.status[run], archive.entries[run], archive.points[run]
    bucket = _find_bucket(archive.buckets[run], points, point)
    index = int(archive.buckets[run, bucket])
    reelected = False
    if index == _NONE:
        index = archive.buckets[run, bucket] = status["length"]
        status["length"] += 1
        _copy(point, points[index])
        _first_evaluation(entries[index], loss)
    else:
        _further_evaluation(entries[index], loss)
        _update_tree(archive.tree[run], entries, index, index + 1)
        if index == status["best_entry"]:  # its estimate may have risen
            index, reelected = _lowest_entry(archive.tree[run], entries, status), True
    estimate = entries[index]["mean_loss"] + entries[index]["margin"]
    if reelected or estimate <= status["best_estimate"]:
        status["best_entry"], status["best_estimate"] = index, estimate
        _copy(points[index], archive.best_point[run])
    if status["length"] == CAPACITY:
        _prune(status, entries, points, archive.buckets[run], archive.tree[run], archive.scratch)


@inline
def _copy(source: Floats, target: Floats) -> None:
    for j in range(len(source)):
        target[j] = source[j]


@inline
def _find_bucket(buckets: NDArray[np.int16], points: Floats, point: Floats) -> int:
    """Find the bucket that holds this point, or else the free one where it belongs."""
    mixed = np.uint64(0)
    for x in point:
        mixed = (mixed ^ np.float64(x).view(np.uint64)) * _GOLDEN_MULTIPLIER
    bucket = int(np.int64(mixed >> np.uint64(64 - _HASH_BITS)))
    while buckets[bucket] != _NONE:
        for j in range(len(point)):
            if points[buckets[bucket], j] != point[j]:
                break
        else:
            return bucket
        bucket = (bucket + 1) % _BUCKETS
    return bucket


@inline
def _first_evaluation(entry: Any, loss: float) -> None:
    entry["mean_loss"], entry["mean_square"] = loss, loss * loss
    entry["margin"], entry["count"] = _FIRST_MARGIN, 1


@inline
def _further_evaluation(entry: Any, loss: float) -> None:
    """Update an entry in nevergrad's order of operations, as the margin may be only rounding.

    nevergrad squares the mean with the C library's `pow`, whose last bit can differ from ours.
    """
    loss = min(max(loss, -_LARGEST_REPEATED_LOSS), _LARGEST_REPEATED_LOSS)
    before, count = entry["count"], entry["count"] + 1
    mean = before / count * entry["mean_loss"] + loss / count
    mean_square = max((before * entry["mean_square"] + loss * loss) / count, mean * mean)
    variance = math.sqrt(count / before) * (mean_square - mean * mean)
    entry["mean_loss"], entry["mean_square"] = mean, mean_square
    entry["margin"], entry["count"] = _MARGIN_FACTOR * math.sqrt(variance / (count + 1)), count


@routine
def _update_tree(tree: Floats, entries: NDArray[Any], first: int, stop: int) -> None:
    """Recompute the leaves of these entries, and the nodes above them."""
    for index in range(first, stop):
        tree[_LEAVES + index] = entries[index]["mean_loss"] + entries[index]["margin"]
    left, right = _LEAVES + first, _LEAVES + stop - 1
    while left > 1:
        left, right = left // 2, right // 2
        for node in range(left, right + 1):
            tree[node] = min(tree[2 * node], tree[2 * node + 1])


@inline
def _lowest_entry(tree: Floats, entries: NDArray[Any], status: Any) -> int:
    """Find the oldest entry with the lowest pessimistic estimate. A stalled run does so often."""
    if status["in_tree"] < status["length"]:
        _update_tree(tree, entries, status["in_tree"], status["length"])
        status["in_tree"] = status["length"]
    node = 1
    while node < _LEAVES:
        node = 2 * node + int(tree[2 * node + 1] < tree[2 * node])
    return node - _LEAVES


@routine
def _prune(
    status: Any,
    entries: NDArray[Any],
    points: Floats,
    buckets: NDArray[np.int16],
    tree: Floats,
    scratch: Floats,
) -> None:
    """Keep the entries that are strictly below the cutoff of any estimate. Ties may leave none."""
    optimistic_cutoff = _cutoff(entries, -1.0, scratch)
    mean_cutoff = _cutoff(entries, 0.0, scratch)
    pessimistic_cutoff = _cutoff(entries, 1.0, scratch)
    buckets[:] = _NONE
    tree[:] = math.inf
    length, best_entry = 0, _NONE
    for index in range(CAPACITY):
        mean, margin = entries[index]["mean_loss"], entries[index]["margin"]
        if (
            mean - margin < optimistic_cutoff
            or mean < mean_cutoff
            or mean + margin < pessimistic_cutoff
        ):
            if index == status["best_entry"]:
                best_entry = length
            entries[length] = entries[index]
            _copy(points[index], points[length])
            buckets[_find_bucket(buckets, points, points[length])] = length
            length += 1
    status["length"], status["in_tree"], status["best_entry"] = length, 0, best_entry


@routine
def _cutoff(entries: NDArray[Any], margins: float, scratch: Floats) -> float:
    """Find the estimate `mean + margins * margin` that has `KEPT` lower ones, by quickselect."""
    values, higher = scratch[0], scratch[1]
    for index in range(CAPACITY):
        values[index] = entries[index]["mean_loss"] + margins * entries[index]["margin"]
    size, rank = CAPACITY, KEPT
    while True:
        # New entries tend to be lower, so this is near the answer if they come in order.
        pivot = values[size - 1 - rank]
        below = above = 0
        for index in range(size):  # without branches, which would be unpredictable
            value = values[below] = higher[above] = values[index]
            below += value < pivot
            above += value > pivot
        if rank < below:
            size = below
        elif rank < size - above:
            return pivot
        else:
            size, rank = above, rank - (size - above)
            values, higher = higher, values
