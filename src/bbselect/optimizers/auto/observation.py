"""What the policy sees of a run: its own history, its dimension and its budget.

Values enter only as ratios of their differences, and points only in the standard box. So nothing
here depends on the objective's offset or scale, or on the units of its coordinates.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine
from bbselect.optimizers.auto.archive import ROUNDING, Archive, Records, copy
from bbselect.optimizers.auto.episodes import EPISODES, SEARCHES, TABLE
from bbselect.optimizers.auto.linear_algebra import fill

_KINDS = len(EPISODES)
_GENERAL = 28
OBSERVATIONS = _GENERAL + len(SEARCHES) + 3 * _KINDS
# The observations that hand-made policies go by. The last is the first of one flag for each kind.
LOOKS_FINISHED, IS_FIRST, CURRENT_KIND = 0, 6, _GENERAL + len(SEARCHES)
# The upper tercile of the first distinct values, less the best value, is the unit of all
# differences. A constant penalty, however large and common, is just one of them.
_FIRST_VALUES = 16
_DECADES = 5.0

_PROGRESS = np.dtype(
    [(name, "i8") for name in ("kind", "episodes", "start", "idle_checks", "last_gain", "failed")]
    + [(name, "i8") for name in ("fruitless", "repeats", "first_count")]
    + [(name, "f8") for name in ("value", "value_at_check", "value_before", "rival", "usual")]
    + [(name, "f8") for name in ("radius_at_check", "best_radius", "best_spread", "best_gain")]
)


class Progress(NamedTuple):
    """`value` is the episode's best, and `rival` the best of all episodes before it."""

    status: Records  # (1,) of _PROGRESS
    point: Floats  # (d,) the episode's best
    rival_point: Floats  # (d,)
    first_values: Floats  # in ascending order
    outcomes: Floats  # (kinds, 2) how often each has failed since its last success, and succeeded


def new_progress(dimension: int) -> Progress:
    status = np.zeros(1, _PROGRESS)
    status["kind"], status["value"], status["rival"] = -1, np.inf, np.inf
    status["best_radius"] = 0.3  # of a given start, which may be anything from a guess to a result
    point, rival_point = np.zeros((2, dimension))
    return Progress(status, point, rival_point, np.zeros(_FIRST_VALUES), np.zeros((_KINDS, 2)))


@inline
def note(progress: Progress, point: Floats, value: float) -> None:
    status, first = progress.status[0], progress.first_values
    status.failed += value == math.inf
    if value < status.value:
        status.value = value
        copy(point, progress.point)
    if status.first_count < _FIRST_VALUES and value < math.inf:
        _insert_distinct(status, first, value)


@inline
def _insert_distinct(status: Any, first: Floats, value: float) -> None:
    place = 0
    while place < status.first_count and first[place] < value:
        place += 1
    if place == status.first_count or first[place] != value:
        for i in range(status.first_count, place, -1):
            first[i] = first[i - 1]
        first[place] = value
        status.first_count += 1
        status.usual = first[(2 * status.first_count) // 3]


@routine
def begin_episode(progress: Progress, archive: Archive, kind: int) -> None:
    """Close the books of the last episode, and open those of the next."""
    status, summary = progress.status[0], archive.summary[0]
    if status.kind >= 0:
        gain, unit = status.rival - status.value, _unit(progress, archive)
        # A gain that the earlier search would have made anyway, by going on, is no success.
        is_success = gain > 10 * status.best_spread + 16 * ROUNDING * abs(status.value)
        outcomes = progress.outcomes[status.kind]
        outcomes[0], outcomes[1] = 0.0 if is_success else outcomes[0] + 1, outcomes[1] + is_success
        status.fruitless = 0 if is_success else status.fruitless + 1
        is_repeat = _distance(progress) < 10 * (summary.radius + status.best_radius) < 3.0
        status.repeats = 0 if is_success else status.repeats + is_repeat
        if gain > 0.0:
            status.best_radius, status.best_spread = summary.radius, min(summary.spread, unit)
        if is_success:
            status.best_gain, status.last_gain = gain, summary.evaluations
    status.kind, status.start, status.idle_checks = kind, summary.evaluations, 0
    status.episodes += 1
    status.rival = summary.best_value
    status.value = status.value_at_check = status.value_before = math.inf
    copy(archive.best, progress.rival_point)


@inline
def _unit(progress: Progress, archive: Archive) -> float:
    return progress.status[0].usual - archive.summary[0].best_value


@inline
def _distance(progress: Progress) -> float:
    """The largest coordinate difference between the episode's best point and its rival."""
    farthest = 0.0
    for j in range(len(progress.point)):
        farthest = max(farthest, abs(progress.point[j] - progress.rival_point[j]))
    return farthest


@inline
def _decades(numerator: float, denominator: float, least: float, most: float) -> float:
    """The log of a ratio, within limits, in units of five decades. 0 if there is no such ratio."""
    ratio = numerator / denominator
    if not ratio >= 0.0:
        return 0.0
    return min(max(math.log10(ratio), least), most) / _DECADES


@routine
def observe(progress: Progress, archive: Archive, is_over: bool, seen: Floats) -> None:
    """Write the observations, each of which is of order 1, and start the next interval."""
    status, summary, d = progress.status[0], archive.summary[0], len(progress.point)
    left, unit = summary.budget - summary.evaluations, _unit(progress, archive)
    fill(seen, 0.0)
    seen[1] = math.log(d) / 1.5 - 1.2
    seen[2] = min(max(math.log10(max(left, 1) / d), 0.0), 4.0) - 2.5
    seen[3] = 2.0 * summary.evaluations / summary.budget - 1.0
    seen[4] = max(1.0 - left / (30.0 * d), 0.0)
    seen[5] = summary.best_value == math.inf
    if status.kind < 0:
        seen[IS_FIRST] = 1.0
        return
    gain = status.value_before - status.value  # over the last two intervals
    gap, pace = status.value - status.rival, max(summary.spread, gain)
    has_gained = status.value_at_check - status.value > 16 * ROUNDING * abs(status.value)
    status.idle_checks = 0 if has_gained else status.idle_checks + 1
    is_hopeless = gap > 30 * pace or status.idle_checks >= 5
    seen[LOOKS_FINISHED] = is_hopeless or pace < 1e-13 * unit
    seen[7], seen[8] = is_over, gap < 0.0
    seen[9] = 2 * _decades(gap, pace, -2, 4) if gap >= 0.0 else -0.8
    seen[10] = _decades(-gap, pace, -2, 8) if gap < 0.0 else 0.0
    seen[11] = _decades(summary.spread, unit, -16, 1) + 1
    seen[12] = _decades(gain, unit, -16, 1) + 1
    seen[13] = _decades(abs(gap), unit, -16, 1) + 1
    seen[14] = _decades(summary.radius, 1.0, -12, 1) + 0.5
    seen[15] = 5 * _decades(summary.radius, status.radius_at_check, -1.5, 1.5)
    seen[16] = 2 * _decades(_distance(progress), summary.radius, -2, 4)
    seen[17] = min(status.idle_checks, 8) / 3
    seen[18] = math.log10(1 + (summary.evaluations - status.start) / d) - 1.3
    seen[19] = math.log10(1 + (summary.evaluations - status.last_gain) / d) - 1.5
    seen[20] = 2 * summary.trust - 1
    seen[21] = _decades(status.best_spread, unit, -16, 1) + 1
    seen[22] = _decades(status.best_radius, 1.0, -12, 1) + 0.5
    seen[23] = _decades(status.best_gain, unit, -16, 1) + 0.5
    seen[24] = math.log(1 + status.fruitless) - 0.7
    seen[25] = math.log(1 + min(status.repeats, 8))
    seen[26] = status.episodes == 1
    seen[27] = min(4.0 * status.failed / summary.evaluations, 1.5)
    seen[_GENERAL + TABLE[status.kind].search] = 1.0
    by_kind = seen[CURRENT_KIND:]
    by_kind[status.kind] = 1.0
    for kind in range(_KINDS):
        by_kind[_KINDS + kind] = min(math.sqrt(progress.outcomes[kind, 0]), 3.0)
        by_kind[2 * _KINDS + kind] = min(math.sqrt(progress.outcomes[kind, 1]), 2.0)
    status.value_before, status.value_at_check = status.value_at_check, status.value
    status.radius_at_check = summary.radius
