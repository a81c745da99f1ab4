"""pycma's default rules for when a diagonal CMA-ES has stopped making progress.

Each tolerance has the name of pycma's option.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.optimizers.ranking import argsort_into

_TOL_FUN = 1e-11  # range of a generation's values, and of the recent best ones
_TOL_FUN_HIST = 1e-12  # range of the recent best values alone
_TOL_FLAT_FITNESS = 1  # generations in a row with three quarters of the values tied for best
_TOL_X = 1e-11  # standard deviations
_TOL_FAC_UP_X = 1e3  # growth of a standard deviation
_TOL_UP_SIGMA = 1e20  # growth of σ
_TOL_X_STAGNATION = 1e-9  # distance that the mean must cover every so often

_SHORTEST_HISTORY = 10  # generations, for _TOL_FUN_HIST
_TREND_SPACING = 5  # generations between two entries of the trend
_SHORTEST_TREND = 101  # entries

_COUNTERS = np.dtype(
    [
        ("generation", np.int64),  # how many were told since the restart
        ("flat_generations", np.int64),
        ("best_loss", np.float64),
        ("evaluations_since_best", np.int64),
        ("anchor_generation", np.int64),
    ]
)


class History(NamedTuple):
    """What the rules remember since the last restart."""

    max_iter: int
    tol_stagnation: int  # generations
    counters: NDArray[Any]  # (runs,) of _COUNTERS
    anchor: Floats  # (runs, d) the mean when it last had covered _TOL_X_STAGNATION
    recent_bests: Floats  # (runs, window) each generation's best loss, in a ring
    trend: Floats  # (runs, 2, entries) the best and the median loss of every fifth generation
    trend_order: Ints  # (entries,) scratch


def empty_history(runs: int, first_mean: Floats, lam: int, budget: int) -> History:
    d = len(first_mean)
    max_iter = int(100 + 150 * (d + 3) ** 2 // math.sqrt(lam))
    entries = min(max_iter, budget // lam) // _TREND_SPACING
    return History(
        max_iter=max_iter,
        tol_stagnation=int(100 + 100 * d**1.5 / lam),
        counters=np.zeros(runs, _COUNTERS),
        anchor=np.tile(first_mean, (runs, 1)),
        recent_bests=np.zeros((runs, int(10 + 30 * d / lam))),
        trend=np.zeros((runs, 2, entries)),
        trend_order=np.zeros(entries, np.int64),
    )


@inline
def forget(history: History, run: int, first_mean: Floats) -> None:
    counters = history.counters[run]
    counters["generation"] = counters["flat_generations"] = counters["anchor_generation"] = 0
    for i in range(history.anchor.shape[1]):
        history.anchor[run, i] = first_mean[i]


@inline
def has_stalled(history: History, run: int, losses: Floats, order: Ints, mean: Floats) -> bool:
    """Record a generation's losses (λ,), their order and the new mean, and apply the rules."""
    history.counters[run]["generation"] += 1
    return (
        history.counters[run]["generation"] >= history.max_iter
        or _is_flat(history, run, losses, order)
        or _losses_have_converged(history, run, losses, order)
        or _losses_stagnate(history, run, losses, order)
        or _mean_stagnates(history, run, mean)
    )


@inline
def has_degenerated(
    mean: Floats, deviations: Floats, p_c: Floats, sigma: float, spread: float, first_sigma: float
) -> bool:
    """Say whether the standard deviations (d,) have exploded, vanished or lost their effect."""
    vanished = True
    understatement = math.sqrt(spread)  # these rules of pycma take the spread for a variance
    for i in range(len(mean)):
        deviation = deviations[i] / understatement
        if not deviation <= _TOL_FAC_UP_X * first_sigma:
            return True
        # pycma applies `any` to the indices of such coordinates, and so overlooks index 0.
        if i > 0 and mean[i] + 0.2 * deviation == mean[i]:
            return True
        vanished &= (deviation < _TOL_X) & (deviations[i] * p_c[i] < _TOL_X)
    return vanished or sigma > _TOL_UP_SIGMA * first_sigma


@inline
def _is_flat(history: History, run: int, losses: Floats, order: Ints) -> bool:
    counters = history.counters[run]
    tied = losses[order[0]] == losses[order[3 * len(order) // 4]]
    counters["flat_generations"] = counters["flat_generations"] + 1 if tied else 0
    return counters["flat_generations"] > _TOL_FLAT_FITNESS


@inline
def _losses_have_converged(history: History, run: int, losses: Floats, order: Ints) -> bool:
    generation, bests = history.counters[run]["generation"], history.recent_bests[run]
    lowest = highest = best = losses[order[0]]
    bests[(generation - 1) % len(bests)] = best
    for i in range(min(generation, len(bests))):
        lowest, highest = min(lowest, bests[i]), max(highest, bests[i])
        if highest - lowest >= _TOL_FUN:
            return False
    return losses[order[-1]] - best < _TOL_FUN or (
        generation >= _SHORTEST_HISTORY and highest - lowest < _TOL_FUN_HIST
    )


@inline
def _losses_stagnate(history: History, run: int, losses: Floats, order: Ints) -> bool:
    """Say whether the best loss is old, and neither the best nor the median loss is falling."""
    counters, trend = history.counters[run], history.trend[run]
    generation, best = counters["generation"], losses[order[0]]
    lam, d = len(order), history.anchor.shape[1]
    counters["evaluations_since_best"] += lam
    if generation == 1 or best < counters["best_loss"]:
        counters["best_loss"] = best
        counters["evaluations_since_best"] = lam - 1 - order[0]
    entries = generation // _TREND_SPACING
    if generation % _TREND_SPACING == 0:
        trend[0, entries - 1], trend[1, entries - 1] = best, _median(losses, order, lam)
    span = max(history.tol_stagnation, entries) // 10
    return (
        entries >= max(_SHORTEST_TREND, 2 * span + 1)
        and 2 * counters["evaluations_since_best"] > lam * history.tol_stagnation
        and generation > d * (5 + 100 / lam)
        and _is_no_better(trend[1], entries, span, history.trend_order)
        and _is_no_better(trend[0], entries, span, history.trend_order)
    )


@routine
def _is_no_better(series: Floats, end: int, span: int, order: Ints) -> bool:
    """Compare the median of the last `span` entries with that of the `span` before them."""
    earlier, later = series[end - 2 * span :], series[end - span :]
    argsort_into(earlier, span, order)
    earlier_median = _median(earlier, order, span)
    argsort_into(later, span, order)
    return _median(later, order, span) >= earlier_median


@inline
def _median(values: Floats, order: Ints, count: int) -> float:
    return 0.5 * (values[order[(count - 1) // 2]] + values[order[count // 2]])


@inline
def _mean_stagnates(history: History, run: int, mean: Floats) -> bool:
    counters, anchor = history.counters[run], history.anchor[run]
    waited = counters["generation"] - counters["anchor_generation"]
    patience = 20 + 0.1 * counters["generation"]
    squared_distance = 0.0
    for i in range(len(mean)):
        squared_distance += (mean[i] - anchor[i]) ** 2
    if squared_distance <= _TOL_X_STAGNATION**2 * max(1.0, waited / patience):
        return waited > patience
    counters["anchor_generation"] = counters["generation"]
    for i in range(len(mean)):
        anchor[i] = mean[i]
    return False
