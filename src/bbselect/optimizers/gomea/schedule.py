"""GOMEA's interleaved multistart scheme: which population runs its next generation.

Each round starts a population twice the size of the last, and sweeps up to it. A sweep up to
population b repeats seven times: one generation of each population up to b, smallest first, and
then a sweep up to each population below b. Between rounds, a population whose successor has the
better mean value retires, with all smaller ones.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine

Records = NDArray[Any]

ROUND_OVER = -1
_SWEEP_REPEATS = 7

POPULATION = np.dtype(
    [
        ("first", np.int64),  # its first row among the run's individuals
        ("rows", np.int64),
        ("retired", np.bool_),
        ("sweep_moves", np.int64),  # how far the sweep up to this population has come
        ("sweep_caller", np.int64),  # the sweep that goes on after it
    ],
    align=True,
)

SCHEDULE = np.dtype(
    [
        ("founded", np.int64),
        ("smallest", np.int64),  # the first population that was active when the round began
        ("sweep", np.int64),  # the innermost one under way
    ],
    align=True,
)


def population_sizes(first_size: int, dimension: int, budget: int) -> list[int]:
    """Return the sizes of all populations that the budget could reach."""
    sizes: list[int] = []
    spent = 0
    while spent < budget:
        size = first_size << len(sizes)
        sizes.append(size)
        spent += size + _SWEEP_REPEATS * dimension * (size - 1)  # the least that its round costs
    return sizes


def new_schedules(runs: int, sizes: list[int]) -> tuple[Records, Records]:
    """Return the schedules (runs,) and their populations (runs, len(sizes))."""
    schedules = np.zeros(runs, SCHEDULE)
    schedules["sweep"] = ROUND_OVER
    populations = np.zeros((runs, len(sizes)), POPULATION)
    populations["rows"] = sizes
    populations["first"] = np.cumsum(sizes) - sizes
    return schedules, populations


@routine
def next_turn(schedule: Any, populations: Records) -> int:
    """Return the population that runs the next generation of this round, or `ROUND_OVER`."""
    while schedule.sweep != ROUND_OVER:
        sweep = populations[schedule.sweep]
        members = schedule.sweep - schedule.smallest + 1
        moves_per_repeat = 2 * members - 1
        if sweep.sweep_moves == _SWEEP_REPEATS * moves_per_repeat:
            schedule.sweep = sweep.sweep_caller
            continue
        move = sweep.sweep_moves % moves_per_repeat
        sweep.sweep_moves += 1
        if move >= members:
            _enter_sweep(schedule, populations, schedule.smallest + move - members)
        elif not populations[schedule.smallest + move].retired:
            return int(schedule.smallest + move)
    return ROUND_OVER


@routine
def begin_round(schedule: Any, populations: Records, values: Floats) -> int:
    """Retire the populations that were overtaken, and return the index of the new one."""
    newest, overtaken = schedule.founded, False
    for index in range(newest - 2, -1, -1):
        overtaken |= _mean(populations[index + 1], values) < _mean(populations[index], values)
        populations[index].retired |= overtaken
    while populations[schedule.smallest].retired:
        schedule.smallest += 1
    schedule.founded += 1
    _enter_sweep(schedule, populations, newest)
    return int(newest)


@inline
def _enter_sweep(schedule: Any, populations: Records, largest: int) -> None:
    populations[largest].sweep_moves = 0
    populations[largest].sweep_caller = schedule.sweep
    schedule.sweep = largest


@routine
def _mean(population: Any, values: Floats) -> float:
    total = 0.0
    for i in range(population.first, population.first + population.rows):
        total += values[i]
    return float(total / population.rows)
