"""What the policy sees of a run: its own history, its dimension and its budget.

Values enter only as ratios of their differences, and points only in the standard box. So nothing
here depends on the objective's offset or scale, or on the units of its coordinates.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine, spliced
from bbselect.optimizers.auto.archive import ROUNDING, Archive, Records, copy
from bbselect.optimizers.auto.episodes import EPISODES, SEARCHES, TABLE
from bbselect.optimizers.auto.linear_algebra import fill

# The observations that are no flags of a search or a kind. Each is scaled to be of order 1.
_SCENE_NAMES = (
    *("is_first", "dimension", "width", "evaluations_left", "share_spent", "nearness_of_end"),
    *("has_no_value", "share_failed", "looks_finished", "is_over", "is_only_episode", "leads"),
    *("lag_by_pace", "lead_by_pace", "spread", "gain", "gap", "radius", "change_of_radius"),
    *("distance_to_rival", "idle_checks", "age", "age_by_time_left", "trust"),
    *("time_since_success", "rival_spread", "rival_radius", "rival_trust", "last_success"),
    *("failures", "returns_to_rival"),
)
_SCENE = np.dtype([(name, "f8") for name in _SCENE_NAMES])
_KINDS = len(EPISODES)
_GENERAL = len(_SCENE_NAMES)
# The scene is followed by a flag for each search, and then by three numbers for each kind: a flag,
# its failures since its last success, and its successes.
CURRENT_KIND = _GENERAL + len(SEARCHES)
FAILURES = CURRENT_KIND + _KINDS
OBSERVATIONS = FAILURES + 2 * _KINDS
LOOKS_FINISHED, IS_FIRST, DIMENSION = map(
    _SCENE_NAMES.index, ("looks_finished", "is_first", "dimension")
)
# The upper tercile of the first distinct values, less the best value, is the unit of all
# differences. A constant penalty, however large and common, is just one of them.
_FIRST_VALUES = 16
_DECADES = 5.0

_PROGRESS = np.dtype(
    [(name, "i8") for name in ("kind", "episodes", "start", "idle_checks", "last_gain", "failed")]
    + [(name, "i8") for name in ("fruitless", "repeats", "first_count")]
    + [(name, "f8") for name in ("value", "value_at_check", "value_before", "rival", "usual")]
    + [(name, "f8") for name in ("radius_at_check", "best_radius", "best_spread", "best_gain")]
    + [(name, "f8") for name in ("radius_when_busy", "best_trust", "settled_value")]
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
    status["usual"] = np.nan  # until the run has a value of its own
    status["settled_value"] = np.nan  # the best value, if a descent has found nothing more there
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


@inline
def is_success(progress: Progress) -> bool:
    """A gain that the earlier search would have made anyway, by going on, is no success."""
    status = progress.status[0]
    gain: float = status.rival - status.value
    return bool(gain > 10 * status.best_spread + 16 * ROUNDING * abs(status.value))


@routine
def begin_episode(progress: Progress, archive: Archive, kind: int) -> None:
    """Close the books of the last episode, and open those of the next."""
    status, summary = progress.status[0], archive.summary[0]
    if status.kind >= 0:
        gain, unit = status.rival - status.value, _unit(progress, archive)
        has_won, outcomes = is_success(progress), progress.outcomes[status.kind]
        outcomes[0], outcomes[1] = 0.0 if has_won else outcomes[0] + 1, outcomes[1] + has_won
        status.fruitless = 0 if has_won else status.fruitless + 1
        is_repeat = _distance(progress) < 10 * (summary.radius + status.best_radius) < 3.0
        status.repeats = 0 if has_won else status.repeats + is_repeat
        if gain > 0.0:
            status.best_radius, status.best_spread = summary.radius, min(summary.spread, unit)
        if has_won:
            status.best_trust = summary.trust
            status.best_gain, status.last_gain = gain, summary.evaluations
    status.kind, status.start, status.idle_checks = kind, summary.evaluations, 0
    status.episodes += 1
    status.rival = summary.best_value
    status.value = status.value_at_check = status.value_before = status.radius_when_busy = math.inf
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
    """Write the observations, and start the next interval."""
    status, summary = progress.status[0], archive.summary[0]
    has_gained = status.value_at_check - status.value > 16 * ROUNDING * abs(status.value)
    if has_gained or summary.radius < 0.5 * status.radius_when_busy:
        status.idle_checks, status.radius_when_busy = 0, summary.radius
    else:
        status.idle_checks += 1
    fill(seen, 0.0)
    scene = seen[:_GENERAL].view(_SCENE)[0]
    _describe_run(progress, archive, scene)
    if status.kind < 0:
        return
    scene.is_over = is_over
    _describe_episode(progress, archive, scene)
    _describe_earlier_episodes(progress, archive, scene)
    seen[_GENERAL + TABLE[status.kind].search] = seen[CURRENT_KIND + status.kind] = 1.0
    for kind in range(_KINDS):
        seen[FAILURES + kind] = min(math.sqrt(progress.outcomes[kind, 0]), 3.0)
        seen[FAILURES + _KINDS + kind] = min(math.sqrt(progress.outcomes[kind, 1]), 2.0)
    status.value_before, status.value_at_check = status.value_at_check, status.value
    status.radius_at_check = summary.radius


@spliced
def _describe_run(progress: Progress, archive: Archive, scene: Any) -> None:
    status, summary, d = progress.status[0], archive.summary[0], len(progress.point)
    now, left = summary.evaluations, max(summary.budget - summary.evaluations, 1)
    scene.is_first = status.kind < 0
    scene.dimension = math.log(d) / 1.5 - 1.2
    scene.width = math.log(summary.width) / 2
    scene.evaluations_left = min(max(math.log10(left / d), 0.0), 4.0) - 2.5
    scene.share_spent = 2.0 * now / summary.budget - 1.0
    scene.nearness_of_end = max(1.0 - left / (30.0 * d), 0.0)
    scene.has_no_value = summary.best_value == math.inf
    scene.share_failed = min(4.0 * status.failed / max(now, 1), 1.5)


@spliced
def _describe_episode(progress: Progress, archive: Archive, scene: Any) -> None:
    status, summary, tuning = progress.status[0], archive.summary[0], archive.tuning[0]
    d, unit = len(progress.point), _unit(progress, archive)
    left, age = summary.budget - summary.evaluations, summary.evaluations - status.start
    gain = status.value_before - status.value  # over the last two intervals
    gap, pace = status.value - status.rival, max(summary.spread, gain)
    is_hopeless = gap > tuning.hopeless_gap * pace or status.idle_checks >= tuning.idle_checks
    scene.looks_finished = is_hopeless or pace < tuning.least_pace * unit
    scene.is_only_episode = status.episodes == 1
    scene.leads = gap < 0.0
    scene.lag_by_pace = 2 * _decades(gap, pace, -2, 4) if gap >= 0.0 else -0.8
    scene.lead_by_pace = _decades(-gap, pace, -2, 8) if gap < 0.0 else 0.0
    scene.spread = _decades(summary.spread, unit, -16, 1) + 1
    scene.gain = _decades(gain, unit, -16, 1) + 1
    scene.gap = _decades(abs(gap), unit, -16, 1) + 1
    scene.radius = _decades(summary.radius, 1.0, -12, 1) + 0.5
    scene.change_of_radius = 5 * _decades(summary.radius, status.radius_at_check, -1.5, 1.5)
    scene.distance_to_rival = 2 * _decades(_distance(progress), summary.radius, -2, 4)
    scene.idle_checks = min(status.idle_checks, 8) / 3
    scene.age = math.log10(1 + age / d) - 1.3
    scene.age_by_time_left = 4 * _decades(age, left, -2, 1) + 0.8
    scene.trust = 2 * summary.trust - 1


@spliced
def _describe_earlier_episodes(progress: Progress, archive: Archive, scene: Any) -> None:
    status, d, unit = progress.status[0], len(progress.point), _unit(progress, archive)
    now = archive.summary[0].evaluations
    scene.time_since_success = math.log10(1 + (now - status.last_gain) / d) - 1.5
    scene.rival_spread = _decades(status.best_spread, unit, -16, 1) + 1
    scene.rival_radius = _decades(status.best_radius, 1.0, -12, 1) + 0.5
    scene.rival_trust = status.best_trust
    scene.last_success = _decades(status.best_gain, unit, -16, 1) + 0.5
    scene.failures = math.log(1 + status.fruitless) - 0.7
    scene.returns_to_rival = math.log(1 + min(status.repeats, 8))
