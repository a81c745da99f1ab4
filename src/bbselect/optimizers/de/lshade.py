"""modDE set up as L-SHADE (Tanabe and Fukunaga, 2014): current-to-pbest/1/bin with an archive.

modDE departs from the paper in several ways, and this code follows modDE:

- The archive starts as the first population, and the subtracted donor always comes from it.
- The memory holds arithmetic means for F as well as for CR.
- The greediness p is drawn anew for each trial.
- The population shrinks towards 3, and its schedule does not count the first sample.
"""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.streams import Streams, integer, normal, uniform
from bbselect.optimizers.de.operators import (
    ModularOptions,
    Population,
    ask_first_sample,
    copy_row,
    cross_and_saturate,
    draw_other,
    select,
    tell_first_sample,
)
from bbselect.optimizers.options import whole_number
from bbselect.optimizers.ranking import argsort_into

_LAST_SIZE = 3
_ARCHIVE_PER_INDIVIDUAL = 2
_SETTING_SPREAD = 0.1  # of F and CR around a remembered pair
_FEWEST_LEADERS = 2  # p is uniform between this many individuals...
_LARGEST_LEADING_SHARE = 0.2  # ...and this share of them


class Archive(NamedTuple):
    """The parents that were replaced by better trials."""

    points: Floats  # (runs, 3 n, d), with room for a generation beyond the limit
    size: Ints  # (runs,)


class Memory(NamedTuple):
    """The settings that succeeded in each of the last generations."""

    scale_factors: Floats  # (runs, slots)
    crossover_rates: Floats  # (runs, slots)
    oldest: Ints  # (runs,)


class State(NamedTuple):
    population: Population
    archive: Archive
    memory: Memory
    spent: Ints  # (runs,) evaluations since the first sample
    growth: float  # individuals per evaluation; negative
    picks: Ints  # (n,) scratch


@inline
def _ask(state: State, run: int, points: Floats) -> int:
    population = state.population
    if population.size[run] == 0:
        return ask_first_sample(population, run, points)
    _mutate(population, state.archive, run, population.scale_factors[run], points)
    cross_and_saturate(population, run, points)
    return int(population.size[run])


@routine
def _mutate(
    population: Population, archive: Archive, run: int, scale_factors: Floats, mutants: Floats
) -> None:
    streams, size, parents = population.streams, population.size[run], population.points[run]
    argsort_into(population.values[run], size, population.order)
    smallest_share = _FEWEST_LEADERS / size
    for i in range(size):
        plus = draw_other(streams, run, size, i)
        share = smallest_share + (_LARGEST_LEADING_SHARE - smallest_share) * uniform(streams, run)
        leader = population.order[integer(streams, run, max(int(size * share), 1))]
        minus = integer(streams, run, archive.size[run])
        factor = scale_factors[i]
        for j in range(parents.shape[1]):
            attracted = parents[i, j] + factor * (parents[leader, j] - parents[i, j])
            mutants[i, j] = attracted + factor * (parents[plus, j] - archive.points[run, minus, j])


@inline
def _tell(state: State, run: int, values: Floats) -> None:
    population, archive = state.population, state.archive
    scale_factors = population.scale_factors[run]
    if population.size[run] == 0:
        tell_first_sample(population, run, values)
        for i in range(len(values)):
            _add(archive, run, population.points[run], i)
        return

    count = 0
    for i in range(len(values)):
        state.picks[count] = i
        count += values[i] < population.values[run, i]
    improved = state.picks[:count]
    for i in improved:
        _add(archive, run, population.points[run], i)
    _trim(archive, population.streams, run, population.size[run])
    _remember(state.memory, population, run, scale_factors, values, improved)
    select(population, run, values)
    _draw_settings(state.memory, population, run, scale_factors, state.picks)

    state.spent[run] += len(values)
    next_size = np.rint(state.growth * state.spent[run] + len(scale_factors))
    while population.size[run] > next_size:
        _drop_worst(population, run, scale_factors)
    _trim(archive, population.streams, run, population.size[run])


@inline
def _add(archive: Archive, run: int, points: Floats, row: int) -> None:
    copy_row(points, row, archive.points[run], archive.size[run])
    archive.size[run] += 1


@routine
def _trim(archive: Archive, streams: Streams, run: int, population_size: int) -> None:
    """Forget random entries until the archive is within its limit."""
    while archive.size[run] > _ARCHIVE_PER_INDIVIDUAL * population_size:
        forgotten = integer(streams, run, archive.size[run])
        archive.size[run] -= 1
        copy_row(archive.points[run], archive.size[run], archive.points[run], forgotten)


@routine
def _remember(
    memory: Memory,
    population: Population,
    run: int,
    scale_factors: Floats,
    values: Floats,
    improved: Ints,
) -> None:
    """Store the mean settings of the trials that beat their parents, weighted by how much."""
    total_gain = 0.0
    for i in improved:
        total_gain += population.values[run, i] - values[i]
    # After an infinite gain, modDE would remember NaN, and go on to ask for NaN points.
    if not 0.0 < total_gain < math.inf:
        return
    factor = rate = 0.0
    for i in improved:
        weight = (population.values[run, i] - values[i]) / total_gain
        factor += weight * scale_factors[i]
        rate += weight * population.crossover_rates[run, i]
    slot = memory.oldest[run]
    memory.scale_factors[run, slot] = factor
    memory.crossover_rates[run, slot] = rate
    memory.oldest[run] = (slot + 1) % memory.scale_factors.shape[1]


@routine
def _draw_settings(
    memory: Memory, population: Population, run: int, scale_factors: Floats, slots: Ints
) -> None:
    """Draw a normal CR and a Cauchy F around a random slot. Redraw an F until it is positive."""
    streams, count, pending = population.streams, population.size[run], population.order
    memory_size = memory.scale_factors.shape[1]
    for i in range(count):
        pending[i] = i
        slots[i] = integer(streams, run, memory_size)
    for i in range(count):
        rate = memory.crossover_rates[run, slots[i]] + _SETTING_SPREAD * normal(streams, run)
        population.crossover_rates[run, i] = min(max(rate, 0.0), 1.0)
    while count > 0:
        failures = 0
        for k in range(count):
            cauchy = normal(streams, run) / normal(streams, run)
            factor = memory.scale_factors[run, slots[k]] + _SETTING_SPREAD * cauchy
            scale_factors[pending[k]] = min(factor, 1.0)
            pending[failures] = pending[k]
            failures += not factor > 0.0
        count = failures
        for k in range(count):
            slots[k] = integer(streams, run, memory_size)


@routine
def _drop_worst(population: Population, run: int, scale_factors: Floats) -> None:
    values, rates = population.values[run], population.crossover_rates[run]
    worst = 0
    for i in range(population.size[run]):
        if values[i] >= values[worst]:
            worst = i
    population.size[run] -= 1
    for i in range(worst, population.size[run]):
        values[i], rates[i], scale_factors[i] = values[i + 1], rates[i + 1], scale_factors[i + 1]
        copy_row(population.points[run], i + 1, population.points[run], i)


@dataclass(frozen=True, kw_only=True)
class LSHADE(ModularOptions):
    """L-SHADE, which adapts F and CR and shrinks its population, under modde's argument names.

    With its defaults, this is the study's `modde-lshade`.

    Args:
        lambda_: The number of individuals at the start. The default is 18 d.
        F: The first scale factor. Give one number, or one for each individual.
        CR: The first crossover rate. Give one number, or one for each individual.
        memory_size: For how many generations successful values of F and CR are remembered.
        x0: A point of the first population, in the problem's own coordinates.
        population: The whole first population (n, d), in the problem's own coordinates.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.LSHADE(memory_size=6), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('LSHADE(memory_size=6)', True)
    """

    memory_size: Annotated[int, whole_number(1)] = 100

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)

    def default_size(self, dimension: int) -> int:
        return 18 * dimension

    def start(self, streams: Streams, dimension: int, budget: int) -> State:
        runs, size = len(streams), self.size(dimension)
        population, slots = self.new_population(streams, dimension), (runs, self.memory_size)
        return State(
            population=population,
            archive=Archive(
                points=np.empty((runs, (_ARCHIVE_PER_INDIVIDUAL + 1) * size, dimension)),
                size=np.zeros(runs, np.int64),
            ),
            memory=Memory(
                scale_factors=np.full(slots, population.scale_factors[0].mean()),
                crossover_rates=np.full(slots, population.crossover_rates[0].mean()),
                oldest=np.zeros(runs, np.int64),
            ),
            spent=np.zeros(runs, np.int64),
            growth=(_LAST_SIZE - size) / budget,
            picks=np.empty(size, np.int64),
        )
