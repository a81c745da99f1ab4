"""The criteria by which modcma ends a descent, if it has a `local_restart`."""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine
from bbselect.jit.records import Records, record_type
from bbselect.optimizers.cma.distribution import Distribution
from bbselect.optimizers.cma.modules.selection import median

_WINDOW = 0.3  # stagnation compares this share of a descent's first generations with its last
_WORST, _MEDIAN = range(2)

_COUNTS = record_type(
    age=int,  # the generations of this descent
    streak=int,  # of generations with the same worst value
    early=int,  # how many generations the sorted early window holds
)


class Tolerances(NamedTuple):
    tolx: float
    tolup_sigma: float
    condition_cov: float


class History(NamedTuple):
    """What each run's present descent has seen."""

    counts: Records  # (runs,)
    values: Floats  # (runs, 2, n) the worst and the median value of each generation
    early: Floats  # (runs, 2, n) the first of those, ascending
    were_flat: Floats  # (runs, d) 1 for each of the last generations whose best values were equal


def _longest_descent(d: int, lam: int) -> float:
    return 100 + 50 * (d + 3) ** 2 / math.sqrt(lam)


_compiled_longest_descent = inline(_longest_descent)


def new_history(runs: int, d: int, smallest_lambda: int, most_generations: int) -> History:
    size = min(int(_longest_descent(d, smallest_lambda)) + 1, most_generations)
    return History(
        counts=np.zeros(runs, _COUNTS),
        values=np.empty((runs, 2, size)),
        early=np.empty((runs, 2, int(_WINDOW * size))),
        were_flat=np.zeros((runs, d)),
    )


@inline
def forget(history: History, run: int) -> None:
    counts = history.counts[run]
    counts.age = counts.streak = counts.early = 0


@routine
def is_stuck(history: History, run: int, ranked: Floats, lam: int) -> bool:
    """Record a generation's ascending values, and say whether they have stopped improving."""
    counts, values, were_flat = history.counts[run], history.values[run], history.were_flat[run]
    d, worst = len(were_flat), ranked[-1]
    is_same = counts.age > 0 and worst - values[_WORST, counts.age - 1] == 0
    counts.streak = counts.streak + 1 if is_same else 1
    values[_WORST, counts.age], values[_MEDIAN, counts.age] = worst, median(ranked)
    were_flat[counts.age % d] = ranked[0] == ranked[min(int(0.6 + lam / 4), len(ranked) - 1)]
    counts.age += 1

    age, patience, flat = counts.age, 30 * d / lam, 0.0
    for was_flat in were_flat:
        flat += was_flat
    longest_streak = 10 + math.ceil(patience)
    if (
        age > _compiled_longest_descent(d, lam)
        or (age > longest_streak and counts.streak >= longest_streak)
        or (age > d and flat > d / 3)
    ):
        return True
    if age <= min(int(120 + patience), 20_000):
        return False
    size = int(_WINDOW * age)
    for kind in (_WORST, _MEDIAN):
        for k in range(counts.early, size):
            _insert(history.early[run, kind], k, values[kind, k])
    counts.early = size
    for kind in (_WORST, _MEDIAN):
        if not _median_reaches(
            values[kind, age - size : age], median(history.early[run, kind, :size])
        ):
            return False
    return True


@inline
def _insert(ascending: Floats, size: int, value: float) -> None:
    while size > 0 and ascending[size - 1] > value:
        ascending[size] = ascending[size - 1]
        size -= 1
    ascending[size] = value


@inline
def _median_reaches(values: Floats, bar: float) -> bool:
    """Say whether the median is at least `bar`, without sorting."""
    reaching = 0
    for k in range(len(values)):
        reaching += values[k] >= bar
    if 2 * reaching != len(values):
        return 2 * reaching > len(values)
    below, above = -math.inf, math.inf
    for value in values:
        below, above = (below, min(above, value)) if value >= bar else (max(below, value), above)
    return 0.5 * (below + above) >= bar


@inline
def has_collapsed(search: Distribution, run: int, limits: Tolerances, generation: int) -> bool:
    """Say whether the distribution has become too small, too large or too thin to search with."""
    mean, C, D, sigma = search.mean[run], search.C[run], search.D[run], search.sigma[run]
    d, growth = len(mean), sigma / search.first_sigma
    axis = generation % d
    largest, least_variance, least_entry, most_entry = -math.inf, math.inf, math.inf, -math.inf
    for i in range(d):
        largest = max(largest, search.p_c[run, i], C[i, i])
        least_variance = min(least_variance, C[i, i])
        least_entry = min(least_entry, search.B[run, axis, i])
        most_entry = max(most_entry, search.B[run, axis, i])
    # modcma adds each entry of a step to each coordinate of the mean, so the extremes decide.
    along_axis, along_coordinate = (
        sigma * math.sqrt(D[axis]),
        0.2 * sigma * math.sqrt(least_variance),
    )
    axis_has_effect, coordinates_have_effect = False, True
    for m in mean:
        axis_has_effect |= (m + along_axis * least_entry != m) | (m + along_axis * most_entry != m)
        coordinates_have_effect &= m + along_coordinate != m
    return (
        largest * growth < limits.tolx * search.first_sigma
        or growth > limits.tolup_sigma * math.sqrt(D[-1])
        or (D[-1] / D[0]) ** 2 > limits.condition_cov
        or not (axis_has_effect and coordinates_have_effect)
    )
