"""modDE's default, DE/rand/1/bin, and the operators that its other configurations share.

Unlike the textbook's, its donors need not differ from one another, only from the target.
"""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.streams import Streams, integer, uniform
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.optimizers.ranking import argsort_into
from bbselect.problems.box import LOWER, UPPER

DEFAULT_SETTING = 0.5  # of both F and CR
_SIZE_PER_DIMENSION = 10
_WIDTH = UPPER - LOWER


class Population(NamedTuple):
    """n is the first size. A run's individuals are its first `size[run]` rows."""

    streams: Streams
    size: Ints  # (runs,) 0 until the first sample is told
    points: Floats  # (runs, n, d)
    values: Floats  # (runs, n)
    trials: Floats  # (runs, n, d) the points last asked for
    crossover_rates: Floats  # (runs, n) CR
    order: Ints  # (n,) scratch


def new_population(streams: Streams, size: int, dimension: int) -> Population:
    runs = len(streams)
    return Population(
        streams=streams,
        size=np.zeros(runs, np.int64),
        points=np.empty((runs, size, dimension)),
        values=np.empty((runs, size)),
        trials=np.empty((runs, size, dimension)),
        crossover_rates=np.full((runs, size), DEFAULT_SETTING),
        order=np.empty(size, np.int64),
    )


@inline
def copy_row(source: Floats, source_row: int, target: Floats, target_row: int) -> None:
    for j in range(source.shape[1]):
        target[target_row, j] = source[source_row, j]


@routine
def ask_first_sample(population: Population, run: int, points: Floats) -> int:
    trials = population.trials[run]
    for i in range(trials.shape[0]):
        for j in range(trials.shape[1]):
            points[i, j] = trials[i, j] = LOWER + uniform(population.streams, run) * _WIDTH
    return len(trials)


@routine
def tell_first_sample(population: Population, run: int, values: Floats) -> None:
    """The sample becomes the population, best first."""
    population.size[run] = len(values)
    argsort_into(values, len(values), population.order)
    for i in range(len(values)):
        population.values[run, i] = values[population.order[i]]
        copy_row(population.trials[run], population.order[i], population.points[run], i)


@inline
def draw_other(streams: Streams, run: int, size: int, target: int) -> int:
    """Any individual but the target."""
    other = target + 1 + integer(streams, run, size - 1)
    return other - size if other >= size else other


@routine
def cross_and_saturate(population: Population, run: int, mutants: Floats) -> None:
    """Turn the mutants into trials, in place: binomial crossover, then clipping to the box."""
    streams, parents, trials = population.streams, population.points[run], population.trials[run]
    size, dimension = population.size[run], parents.shape[1]
    any_outside = False
    for i in range(size):
        rate = population.crossover_rates[run, i]
        always_crossed = integer(streams, run, dimension)
        for j in range(dimension):
            mutant, parent = mutants[i, j], parents[i, j]
            crossed = (uniform(streams, run) <= rate) | (j == always_crossed)
            # A product, because a branch on a coin toss is mispredicted half of the time.
            x = crossed * mutant + (1 - crossed) * parent
            mutants[i, j] = trials[i, j] = x
            any_outside |= (x < LOWER) | (x > UPPER)
    if any_outside:
        # modDE clips in the unit cube, and the trip there rounds the whole generation.
        for i in range(size):
            for j in range(dimension):
                fraction = min(max((trials[i, j] - LOWER) / _WIDTH, 0.0), 1.0)
                mutants[i, j] = trials[i, j] = LOWER + _WIDTH * fraction


@routine
def select(population: Population, run: int, values: Floats) -> None:
    """Each trial replaces its parent, unless it is worse."""
    winners, count = population.order, 0
    for i in range(len(values)):
        winners[count] = i
        count += values[i] <= population.values[run, i]
    for i in winners[:count]:
        population.values[run, i] = values[i]
        copy_row(population.trials[run], i, population.points[run], i)


def _size(dimension: int, _budget: int) -> int:
    return _SIZE_PER_DIMENSION * dimension


def _start(streams: Streams, dimension: int, budget: int) -> Population:
    return new_population(streams, _size(dimension, budget), dimension)


@inline
def _ask(population: Population, run: int, points: Floats) -> int:
    size, parents = population.size[run], population.points[run]
    if size == 0:
        return ask_first_sample(population, run, points)
    for i in range(size):
        base = draw_other(population.streams, run, size, i)
        plus = draw_other(population.streams, run, size, i)
        minus = draw_other(population.streams, run, size, i)
        for j in range(parents.shape[1]):
            difference = parents[plus, j] - parents[minus, j]
            points[i, j] = parents[base, j] + DEFAULT_SETTING * difference
    cross_and_saturate(population, run, points)
    return int(size)


@inline
def _tell(population: Population, run: int, values: Floats) -> None:
    if population.size[run] == 0:
        tell_first_sample(population, run, values)
    else:
        select(population, run, values)


OPTIMIZER = CompiledOptimizer(_start, _ask, _tell, _size)
