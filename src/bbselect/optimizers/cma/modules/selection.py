"""Rank a generation, with pairwise and elitist selection."""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.optimizers.ranking import argsort_into


class Population(NamedTuple):
    """Each run's candidates. The offspring come first, and the elite from `elite_row` on."""

    is_pairwise: bool
    is_elitist: bool
    elite_row: int
    x: Floats  # (runs, n, d) the points, after the bound correction
    y: Floats  # (runs, n, d) the steps as drawn, in units of σ
    log_sigmas: Floats  # (runs, n) the step size of each, if that is sampled
    values: Floats  # (runs, n)
    previous: Floats  # (runs, λ) the values that the last generation selected, ascending
    pool: Ints  # (n,) scratch: the rows that compete
    order: Ints  # (n,) scratch: the selected rows, best first
    ranked: Floats  # (n,) scratch: their values


def new_population(
    runs: int, d: int, largest_lambda: int, is_pairwise: bool, is_elitist: bool
) -> Population:
    rows = largest_lambda * (1 + is_elitist)
    return Population(
        is_pairwise,
        is_elitist,
        elite_row=largest_lambda,
        x=np.empty((runs, rows, d)),
        y=np.empty((runs, rows, d)),
        log_sigmas=np.zeros((runs, rows)),
        values=np.empty((runs, rows)),
        previous=np.empty((runs, largest_lambda)),
        pool=np.empty(rows, np.int64),
        order=np.empty(rows, np.int64),
        ranked=np.empty(rows),
    )


@inline
def select(
    population: Population, run: int, lam: int, offspring: int, probes: int, elite: int
) -> int:
    """Fill `order` and `ranked`, and return how many are selected.

    The first `offspring` rows compete with the elite, and with the `probes` of the two-point rule,
    which are the last of the λ rows and win ties.
    """
    values, pool, order = population.values[run], population.pool, population.order
    size = 0
    for k in range(0, probes + offspring, 1 + population.is_pairwise):
        row = k - probes if k >= probes else lam - probes + k
        pool[size] = row + (population.is_pairwise and values[row + 1] < values[row])
        size += 1
    for k in range(elite):
        pool[size] = population.elite_row + k
        size += 1
    for k in range(size):
        population.ranked[k] = values[pool[k]]
    argsort_into(population.ranked, size, order)
    for k in range(min(size, lam)):
        order[k] = pool[order[k]]
        population.ranked[k] = values[order[k]]
    return min(size, lam)


@inline
def remember(population: Population, run: int, selected: int, mu: int) -> int:
    """Keep what the next generation needs of this one, and return the size of the elite."""
    for k in range(selected):
        population.previous[run, k] = population.ranked[k]
    elite = min(selected, mu) if population.is_elitist else 0
    for k in range(elite - 1, -1, -1):  # the old elite only move down, so this overwrites none
        source, target = population.order[k], population.elite_row + k
        population.values[run, target] = population.values[run, source]
        population.log_sigmas[run, target] = population.log_sigmas[run, source]
        for j in range(population.x.shape[2]):
            population.x[run, target, j] = population.x[run, source, j]
            population.y[run, target, j] = population.y[run, source, j]
    return elite


@inline
def median(ascending: Floats) -> float:
    return 0.5 * (ascending[(len(ascending) - 1) // 2] + ascending[len(ascending) // 2])
