"""GOMEA's truncation selection, in linear time, because it runs once per variable."""

import math

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine


@routine
def select_best(points: Floats, values: Floats, count: int, chosen: Ints, scratch: Floats) -> int:
    """Write the rows of the `count` best into `chosen`, in any order, and return the best's row.

    Later rows win ties. If enough rows share the best value, those farthest apart are chosen.
    `points` is (n, d); `values` is (n,); `chosen` and `scratch` hold at least n.
    """
    cutoff = _nth_smallest(values, count - 1, scratch)
    taken, best, best_value = 0, 0, math.inf
    for i in range(len(values)):
        chosen[taken] = i
        taken += values[i] < cutoff
        if values[i] <= best_value:
            best, best_value = i, values[i]
    if taken == 0:
        _spread_out(points, values, cutoff, count, chosen, scratch)
        return int(chosen[0])
    row = len(values)
    while taken < count:
        row -= 1
        chosen[taken] = row
        taken += values[row] == cutoff
    return best


@inline
def _nth_smallest(values: Floats, rank: int, pool: Floats) -> float:
    """Quickselect by counting and filtering, which avoids the unpredictable branches of swaps."""
    size = len(values)
    for i in range(size):
        pool[i] = values[i]
    while True:
        pivot = pool[size // 2]
        below = not_above = 0
        for i in range(size):
            below += pool[i] < pivot
            not_above += pool[i] <= pivot
        if below <= rank < not_above:
            return float(pivot)
        side = -1.0 if rank < below else 1.0
        rank -= 0 if rank < below else not_above
        kept = 0
        for i in range(size):
            value = pool[kept] = pool[i]
            kept += side * value > side * pivot
        size = kept


@routine
def _spread_out(
    points: Floats, values: Floats, level: float, count: int, chosen: Ints, gaps: Floats
) -> None:
    """Among the rows with this value, take the first, then each time the farthest one left."""
    candidates = 0
    for i in range(len(values)):
        chosen[candidates], gaps[candidates] = i, math.inf
        candidates += values[i] == level
    for taken in range(1, count):
        farthest, latest = taken, chosen[taken - 1]
        for k in range(taken, candidates):
            squared_distance = 0.0
            for j in range(points.shape[1]):
                squared_distance += (points[chosen[k], j] - points[latest, j]) ** 2
            gaps[k] = min(gaps[k], squared_distance)
            if gaps[k] > gaps[farthest]:
                farthest = k
        if gaps[farthest] == 0.0:
            return  # only copies are left, so any of them will do
        chosen[taken], chosen[farthest] = chosen[farthest], chosen[taken]
        gaps[farthest] = gaps[taken]
