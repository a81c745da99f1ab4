"""The individuals: their first sample, their selection, and the archive of those replaced."""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.memory import as_table
from bbselect.jit.streams import Streams, integer, uniform
from bbselect.optimizers.ranking import argsort_into
from bbselect.problems.box import LOWER, UPPER

_ARCHIVE_PER_INDIVIDUAL = 2


class Population(NamedTuple):
    """The arrays have room for n individuals, of which a run uses the first `size[run]`."""

    streams: Streams
    size: Ints  # (runs,) 0 until the first sample is told
    points: Floats  # (runs, n, d)
    values: Floats  # (runs, n)
    trials: Floats  # (runs, n, d) the points last asked for
    scale_factors: Floats  # (runs, n) F
    crossover_rates: Floats  # (runs, n) CR
    order: Ints  # (n,) scratch


class Archive(NamedTuple):
    """The first population, and the parents that were replaced by better trials."""

    points: Floats  # (runs, 3 n, d), with room for a generation beyond the limit
    size: Ints  # (runs,)


def new_archive(runs: int, size: int, dimension: int) -> Archive:
    points = np.empty((runs, (_ARCHIVE_PER_INDIVIDUAL + 1) * size, dimension))
    return Archive(points, np.zeros(runs, np.int64))


@inline
def copy_row(source: Floats, source_row: int, target: Floats, target_row: int) -> None:
    d, read, written = source.shape[1], as_table(source), as_table(target)
    for j in range(d):
        written[target_row * d + j] = read[source_row * d + j]


@inline
def ask_first_sample(
    population: Population, run: int, given: int, originals: int, points: Floats
) -> int:
    """Complete the first trials: uniform points up to row `originals`, and then their opposites."""
    trials = population.trials[run]
    for i in range(trials.shape[0]):
        for j in range(trials.shape[1]):
            if i >= originals:
                trials[i, j] = LOWER + (UPPER - trials[i - originals, j])
            elif i >= given:
                trials[i, j] = LOWER + uniform(population.streams, run) * (UPPER - LOWER)
            points[i, j] = trials[i, j]
    return len(trials)


@inline
def tell_first_sample(population: Population, run: int, values: Floats) -> None:
    """The sample becomes the population, best first."""
    population.size[run] = len(values)
    argsort_into(values, len(values), population.order)
    for i in range(len(values)):
        population.values[run, i] = values[population.order[i]]
        copy_row(population.trials[run], population.order[i], population.points[run], i)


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


@inline
def drop_worst(population: Population, run: int) -> None:
    values = population.values[run]
    factors, rates = population.scale_factors[run], population.crossover_rates[run]
    worst = 0
    for i in range(population.size[run]):
        if values[i] >= values[worst]:
            worst = i
    population.size[run] -= 1
    for i in range(worst, population.size[run]):
        values[i], rates[i], factors[i] = values[i + 1], rates[i + 1], factors[i + 1]
        copy_row(population.points[run], i + 1, population.points[run], i)


@inline
def add_to_archive(archive: Archive, run: int, points: Floats, row: int) -> None:
    copy_row(points, row, archive.points[run], archive.size[run])
    archive.size[run] += 1


@routine
def trim_archive(archive: Archive, streams: Streams, run: int, population_size: int) -> None:
    """Forget random entries until the archive is within its limit."""
    while archive.size[run] > _ARCHIVE_PER_INDIVIDUAL * population_size:
        forgotten = integer(streams, run, archive.size[run])
        archive.size[run] -= 1
        copy_row(archive.points[run], archive.size[run], archive.points[run], forgotten)
