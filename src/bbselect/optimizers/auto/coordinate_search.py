"""Global line searches along all coordinates in turn, through the best point.

Each line is searched by parabolas where they promise a gain, and else by STEP, which halves the
interval that needs the least curvature to hold a better value. See Baudiš and Pošík (2015), "Global
Line Search Algorithm Hybridized with Quadratic Interpolation and Its Extension to Separable
Functions". Values are kept relative to the best point's, which is exact for a separable function.
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.optimizers.auto.archive import ROUNDING, Archive, Records, chance, copy
from bbselect.problems.box import LOWER, UPPER

_MOST_POINTS = 300  # on one line
_SMALLEST_INTERVAL = 1e-11
_STEP_PERIOD = 4  # at least one in so many points of a line is chosen by STEP

# After a batch with gains on several lines, the next point `joins` them all.
_STATUS = np.dtype([("axis", "i8"), ("value", "f8"), ("joins", "?")])


class Lines(NamedTuple):
    status: Records  # (1,) of _STATUS
    centre: Floats  # (d,)
    counts: Ints  # (d,)
    positions: Floats  # (d, n) in ascending order
    excesses: Floats  # (d, n) their values, less the centre's
    trials: Floats  # (d,) the position that was last asked for on each line
    gains: Floats  # (d,) the latest gain on each line, or the one that a parabola promised


def new_lines(dimension: int) -> Lines:
    positions, excesses = np.zeros((2, dimension, _MOST_POINTS + 1))
    centre, trials, gains = np.zeros((3, dimension))
    counts = np.zeros(dimension, np.int64)
    return Lines(np.zeros(1, _STATUS), centre, counts, positions, excesses, trials, gains)


@routine
def begin(lines: Lines, archive: Archive) -> None:
    """Go on where the last episode ended, unless another search has found a better point."""
    status = lines.status[0]
    if lines.counts[0] > 0 and status.value == archive.summary[0].best_value:
        return
    status.value, status.joins = archive.summary[0].best_value, False
    copy(archive.best, lines.centre)
    for j in range(len(lines.centre)):
        lines.counts[j], lines.positions[j, 0], lines.excesses[j, 0] = 1, lines.centre[j], 0.0
        lines.gains[j] = 0.0


@routine
def ask(lines: Lines, archive: Archive, points: Floats) -> int:
    d = len(lines.centre)
    if lines.status[0].joins:
        for j in range(d):
            points[0, j] = lines.positions[j, _lowest(lines, j)]
        return 1
    count = min(archive.summary[0].width, d)
    for k in range(count):
        j = (lines.status[0].axis + k) % d
        copy(lines.centre, points[k])
        points[k, j] = lines.trials[j] = _next_position(lines, archive, j)
    return count


@routine
def _next_position(lines: Lines, archive: Archive, j: int) -> float:
    n = lines.counts[j]
    x, y = lines.positions[j][:n], lines.excesses[j][:n]
    if x[0] > LOWER or x[n - 1] < UPPER:
        return LOWER if x[0] > LOWER else UPPER
    if y[_lowest(lines, j)] < 0.0:  # it was found together with a better point on another line
        return x[_lowest(lines, j)]
    typical = _typical_excess(y)
    position, lines.gains[j] = _by_parabola(x, y)
    is_resolved = lines.gains[j] > 16 * ROUNDING * abs(lines.status[0].value) + 1e-16 * typical
    if is_resolved and n % _STEP_PERIOD != 0:
        return position
    easiest, least_curvature = 0, math.inf
    margin = archive.tuning[0].step_margin * typical
    for i in range(n - 1):
        heights = _height(y[i], typical) + margin, _height(y[i + 1], typical) + margin
        root_of_curvature = (math.sqrt(heights[0]) + math.sqrt(heights[1])) / (x[i + 1] - x[i])
        if root_of_curvature < least_curvature:
            easiest, least_curvature = i, root_of_curvature
    # Not the very middle, so that no round number is favoured and no episode repeats another.
    return x[easiest] + (0.4 + 0.2 * chance(archive)) * (x[easiest + 1] - x[easiest])


@routine
def _lowest(lines: Lines, j: int) -> int:
    """The place of a line's lowest point, which is the centre unless another is lower."""
    lowest, y = 0, lines.excesses[j]
    for i in range(lines.counts[j]):
        if y[i] < y[lowest] or (y[i] == y[lowest] and lines.positions[j, i] == lines.centre[j]):
            lowest = i
    return lowest


@inline
def _height(excess: float, typical: float) -> float:
    """A failure or a penalty says little about its neighbourhood, where an optimum may well lie."""
    return excess if excess < 1e4 * typical else 10.0 * typical


@inline
def _typical_excess(y: Floats) -> float:
    """The highest finite value is left out, as it may be a penalty of any size."""
    highest = roots = count = 0.0
    for excess in y:
        highest = excess if highest < excess < math.inf else highest
    for excess in y:
        if 0.0 < excess < highest:
            roots, count = roots + math.sqrt(excess), count + 1
    if count:
        return (roots / count) ** 2
    return highest if highest else 1.0


@routine
def _by_parabola(x: Floats, y: Floats) -> tuple[float, float]:
    """The lowest vertex of the parabolas through three points around a dip, and its gain."""
    position, gain = 0.0, 0.0
    for i in range(1, len(x) - 1):
        if y[i] <= y[i - 1] < math.inf and y[i] <= y[i + 1] < math.inf:
            left, right = x[i] - x[i - 1], x[i + 1] - x[i]
            falling, rising = (y[i] - y[i - 1]) / left, (y[i + 1] - y[i]) / right
            bend = (rising - falling) / (left + right)
            shift = -0.5 * (falling + bend * left) / bend
            if bend * shift * shift - y[i] > gain and abs(shift) > _SMALLEST_INTERVAL:
                gain = bend * shift * shift - y[i]
                # Parabolas close in slowly on a dip that is bracketed from far away on one side.
                if max(left, right) > 10 * min(left, right) > 10 * abs(shift):
                    shift = 2.0 * left if right > left else -2.0 * right
                position = x[i] + shift
    return position, gain


@routine
def tell(lines: Lines, archive: Archive, values: Floats) -> bool:
    """Take the values of what was asked, and say whether the lines have room for more."""
    status, d = lines.status[0], len(lines.centre)
    if status.joins:
        status.joins = False
        if values[0] < status.value:
            status.value = values[0]
            for j in range(d):
                lowest = _lowest(lines, j)
                if lines.excesses[j, lowest] < 0.0:
                    _move(lines, j, lines.positions[j, lowest], -lines.excesses[j, lowest])
        return True
    best, gains, has_room = 0, 0, True
    for k in range(len(values)):
        j = (status.axis + k) % d
        _insert(lines, j, lines.trials[j], values[k] - status.value)
        has_room &= lines.counts[j] < _MOST_POINTS
        best = k if values[k] < values[best] else best
        gains += values[k] < status.value
    summary = archive.summary[0]
    summary.trust += ((gains > 0) - summary.trust) / (2 * d)
    if gains:
        j = (status.axis + best) % d
        summary.radius = abs(lines.trials[j] - lines.centre[j])
        _move(lines, j, lines.trials[j], status.value - values[best])
        status.value, status.joins = values[best], gains > 1
    status.axis, summary.spread = (status.axis + len(values)) % d, 0.0
    for gain in lines.gains:
        summary.spread += gain
    if not has_room:
        lines.counts[0] = 0
    return has_room


@routine
def _move(lines: Lines, j: int, position: float, gain: float) -> None:
    """Move the centre along one line, to a point that is lower by `gain`."""
    lines.centre[j], lines.gains[j] = position, gain
    for i in range(lines.counts[j]):
        lines.excesses[j, i] = max(lines.excesses[j, i] + gain, 0.0)


@inline
def _insert(lines: Lines, j: int, position: float, excess: float) -> None:
    x, y, place = lines.positions[j], lines.excesses[j], 0
    while place < lines.counts[j] and x[place] < position:
        place += 1
    if place == lines.counts[j] or x[place] != position:
        for i in range(lines.counts[j], place, -1):
            x[i], y[i] = x[i - 1], y[i - 1]
        lines.counts[j] += 1
    elif position == lines.centre[j]:
        return
    x[place], y[place] = position, excess
