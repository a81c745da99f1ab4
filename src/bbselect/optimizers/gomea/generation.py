"""The steps of one generation of one GOMEA population.

Each `ask_` writes candidates into the first rows of `batch` and returns their number. Row 0 of the
population holds the elitist and is not varied, so row i of a batch mostly belongs to
individual i + 1. `status` is the population's `STATUS` record.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bbselect.arrays import Bools, Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.streams import Streams, integer, normal, uniform
from bbselect.optimizers.gomea.schedule import Records
from bbselect.optimizers.gomea.selection import select_best
from bbselect.optimizers.nevergrad_space import bounce, clip_loss

_SELECTED_SHARE = 0.35  # tau; half as many take the mean shift
_SHIFT_LENGTH = 2.0  # delta_AMS
_ACCEPT_ANYWAY = 0.05  # the chance that a change for the worse is kept
_MULTIPLIER_DECAY = 0.9
_SMALLEST_MULTIPLIER = 1e-10  # a population retires once all of its multipliers are this small
_PATIENCE = 100  # generations without improvement, for individuals and populations alike
_SMALLEST_KEPT_SHARE = 1 / 128  # a forced improvement halves it down to this
_FARTHEST = 1e100  # on a plateau the spread grows without end, and its square must stay finite

STATUS = np.dtype(
    [
        ("generations", np.int64),
        ("stall", np.int64),  # generations in which nobody improved
        ("step", np.int64),  # the position in the generation's order of variables
        ("centre", np.float64),  # of the normal that mixing sampled
        ("deviation", np.float64),
        ("best", np.int64),  # the row of the best individual, when the batch was asked for
        ("stalled", np.int64),  # the row that is being forced to improve
        ("kept_share", np.float64),  # of its distance to the best
    ],
    align=True,
)
VARIABLE = np.dtype([("multiplier", np.float64), ("centre", np.float64), ("shift", np.float64)])


class Population(NamedTuple):
    """Views of the population whose turn it is. It has n individuals."""

    variables: Records  # (d,) of VARIABLE
    points: Floats  # (n, d)
    values: Floats  # (n,)
    stalls: Ints  # (n,)
    improved: Bools  # (at least n,)
    samples: Floats  # (at least n,)
    order: Ints  # (d,)
    chosen: Ints  # (at least n,)


@routine
def scatter(
    population: Population, corner: Floats, width: float, streams: Streams, run: int
) -> None:
    """Draw the individuals uniformly from a cube, given by its lowest corner and its width."""
    for i in range(population.points.shape[0]):
        for j in range(population.points.shape[1]):
            population.points[i, j] = corner[j] + width * uniform(streams, run)


@routine
def ask_everyone(population: Population, batch: Floats) -> int:
    for i in range(len(population.points)):
        _copy_into_box(population.points, i, batch, i)
    return len(population.points)


@routine
def tell_everyone(population: Population, values: Floats) -> None:
    for i in range(len(values)):
        population.values[i] = clip_loss(values[i])


@routine
def begin_generation(population: Population, status: Any, streams: Streams, run: int) -> None:
    """Update the selection's mean, save the elitist, and put the variables in a random order."""
    best = _select(population)
    selection = population.chosen[: _count_selected(len(population.values))]
    for j, variable in enumerate(population.variables):
        mean = _mean(population.points, selection, j)
        variable.shift = mean - variable.centre if status.generations > 0 else 0.0
        variable.centre = mean
    _replace(population, 0, best)
    _shuffle(population.order, streams, run)
    status.step = 0


@routine
def ask_mixed(
    population: Population, status: Any, streams: Streams, run: int, batch: Floats
) -> int:
    points = population.points
    j = population.order[status.step]
    variable = population.variables[j]
    best = _select(population)
    selection = population.chosen[: _count_selected(len(population.values))]
    mean, squares = _mean(points, selection, j), 0.0
    for i in selection:
        squares += (points[i, j] - mean) ** 2
    deviation = math.sqrt(squares / len(selection) * variable.multiplier)
    if variable.multiplier < 1.0:
        mean = points[best, j]
    status.centre, status.deviation, status.best = mean, deviation, best

    shifted, shift = (
        _count_shifted(len(points)),
        _SHIFT_LENGTH * variable.multiplier * variable.shift,
    )
    for i in range(1, len(points)):
        sample = mean + deviation * normal(streams, run) + (shift if i <= shifted else 0.0)
        population.samples[i] = sample = min(max(sample, -_FARTHEST), _FARTHEST)
        _copy_into_box(points, i, batch, i - 1)
        batch[i - 1, j] = bounce(sample)
    return len(points) - 1


@routine
def tell_mixed(
    population: Population, status: Any, streams: Streams, run: int, values: Floats
) -> bool:
    """Accept or reject the mixed values, and say whether this was the last variable."""
    j = population.order[status.step]
    best_value = population.values[status.best]
    new_bests, total_offset = 0, 0.0
    for i in range(1, len(population.values)):
        value = clip_loss(values[i - 1])
        # Overwritten each time: only the last variable counts against a stall.
        population.improved[i] = value < population.values[i]
        if population.improved[i] or uniform(streams, run) < _ACCEPT_ANYWAY:
            population.points[i, j], population.values[i] = population.samples[i], value
            new_bests += value < best_value
            total_offset += (value < best_value) * (population.samples[i] - status.centre)

    # Adaptive variance scaling: widen while the new bests lie over a deviation from the mean.
    variable = population.variables[j]
    if new_bests > 0:
        variable.multiplier = max(variable.multiplier, 1.0)
        if abs(total_offset) > new_bests * status.deviation > 0.0:
            variable.multiplier *= 1.0 / _MULTIPLIER_DECAY
    else:
        floor = 1.0 if status.stall < _PATIENCE else 0.0
        variable.multiplier = max(variable.multiplier * _MULTIPLIER_DECAY, floor)
    status.step += 1
    return bool(status.step == len(population.order))


@routine
def ask_shifted(population: Population, batch: Floats) -> int:
    count = _count_shifted(len(population.points))
    for i in range(1, count + 1):
        for j in range(len(population.variables)):
            batch[i - 1, j] = bounce(_shifted(population, i, j))
    return count


@routine
def tell_shifted(population: Population, streams: Streams, run: int, values: Floats) -> None:
    for i in range(1, len(values) + 1):
        value = clip_loss(values[i - 1])
        if uniform(streams, run) < _ACCEPT_ANYWAY or value < population.values[i]:
            population.values[i], population.improved[i] = value, True
            for j in range(len(population.variables)):
                population.points[i, j] = _shifted(population, i, j)


@routine
def tally(population: Population, status: Any) -> bool:
    """Count the generation and its stalls, and say whether the population has converged."""
    best, anyone_improved = 0, False
    for i in range(1, len(population.values)):
        population.stalls[i] = 0 if population.improved[i] else population.stalls[i] + 1
        anyone_improved |= population.improved[i]
        if population.values[i] < population.values[best]:
            best = i
    status.best, status.stalled = best, 0

    widest = 0.0
    for variable in population.variables:
        widest = max(widest, variable.multiplier)
    status.stall = 0 if anyone_improved else status.stall + (widest <= 1.0)
    status.generations += 1
    return widest <= _SMALLEST_MULTIPLIER


@inline
def find_stalled(population: Population, status: Any) -> bool:
    """Move on to the next individual that must be forced to improve, if there is one."""
    for i in range(status.stalled + 1, len(population.stalls)):
        if population.stalls[i] > _PATIENCE:
            status.stalled, status.step, status.kept_share = i, 0, 0.5
            return True
    return False


@inline
def ask_forced(population: Population, status: Any, batch: Floats) -> int:
    """Ask for one point only, because the first improvement ends the search."""
    points = population.points
    j, share = population.order[status.step], status.kept_share
    sample = share * points[status.stalled, j] + (1.0 - share) * points[status.best, j]
    population.samples[0] = sample
    _copy_into_box(points, status.stalled, batch, 0)
    batch[0, j] = bounce(sample)
    return 1


@inline
def tell_forced(population: Population, status: Any, values: Floats) -> bool:
    """Say whether the individual was improved or replaced. It still counts as stalled."""
    value = clip_loss(values[0])
    if value < population.values[status.stalled]:
        population.points[status.stalled, population.order[status.step]] = population.samples[0]
        population.values[status.stalled] = value
        return True
    status.step += 1
    if status.step == len(population.order):
        status.step, status.kept_share = 0, 0.5 * status.kept_share
        if status.kept_share < _SMALLEST_KEPT_SHARE:
            _replace(population, status.stalled, status.best)
            return True
    return False


@inline
def _count_selected(size: int) -> int:
    return int(_SELECTED_SHARE * size)


@inline
def _count_shifted(size: int) -> int:
    # Not simplified, because the package's rounding decides where the product is a whole number.
    return int(0.5 * _SELECTED_SHARE * (size / (size - 1)) * (size - 1))


@inline
def _select(population: Population) -> int:
    """Fill `chosen` with the selection, and return the best's row. It overwrites `samples`."""
    points, values = population.points, population.values
    count = _count_selected(len(values))
    return select_best(points, values, count, population.chosen, population.samples)


@inline
def _mean(points: Floats, rows: Ints, j: int) -> float:
    total = 0.0
    for i in rows:
        total += points[i, j]
    return total / len(rows)


@inline
def _shifted(population: Population, i: int, j: int) -> float:
    return float(population.points[i, j] + _SHIFT_LENGTH * population.variables[j].shift)


@inline
def _copy_into_box(points: Floats, row: int, batch: Floats, batch_row: int) -> None:
    for j in range(points.shape[1]):
        batch[batch_row, j] = bounce(points[row, j])


@inline
def _replace(population: Population, row: int, donor: int) -> None:
    population.values[row] = population.values[donor]
    for j in range(population.points.shape[1]):
        population.points[row, j] = population.points[donor, j]


@inline
def _shuffle(order: Ints, streams: Streams, run: int) -> None:
    """Write a uniformly random permutation."""
    for i in range(len(order)):
        place = integer(streams, run, i + 1)
        order[i] = order[place]
        order[place] = i
