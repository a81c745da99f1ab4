"""The population, operators and options that all configurations of modDE share."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats, Ints
from bbselect.errors import InputError
from bbselect.jit.decorators import inline, routine
from bbselect.jit.streams import Streams, integer, uniform
from bbselect.optimizers.options import number_for_each, whole_number
from bbselect.optimizers.protocol import PopulationOptimizer
from bbselect.optimizers.ranking import argsort_into
from bbselect.problems.box import LOWER, UPPER

_WIDTH = UPPER - LOWER


class Population(NamedTuple):
    """The arrays have room for n individuals, of which a run uses the first `size[run]`."""

    streams: Streams
    given: int  # how many points of the first sample the user gave
    size: Ints  # (runs,) 0 until the first sample is told
    points: Floats  # (runs, n, d)
    values: Floats  # (runs, n)
    trials: Floats  # (runs, n, d) the points last asked for
    scale_factors: Floats  # (runs, n) F
    crossover_rates: Floats  # (runs, n) CR
    order: Ints  # (n,) scratch


@inline
def copy_row(source: Floats, source_row: int, target: Floats, target_row: int) -> None:
    for j in range(source.shape[1]):
        target[target_row, j] = source[source_row, j]


@routine
def ask_first_sample(population: Population, run: int, points: Floats) -> int:
    trials = population.trials[run]
    for i in range(trials.shape[0]):
        for j in range(trials.shape[1]):
            if i >= population.given:
                trials[i, j] = LOWER + uniform(population.streams, run) * _WIDTH
            points[i, j] = trials[i, j]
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
    """Draw any individual except the target."""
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
            # The products avoid a branch that the processor cannot predict.
            x = crossed * mutant + (1 - crossed) * parent
            mutants[i, j] = trials[i, j] = x
            any_outside |= (x < LOWER) | (x > UPPER)
    if any_outside:
        # modDE maps the whole generation to the unit cube to clip it, which rounds every point.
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


@dataclass(frozen=True, kw_only=True)
class ModularOptions(PopulationOptimizer):
    """The options that all configurations of modDE have."""

    lambda_: Annotated[int | None, whole_number(3)] = None
    F: Annotated[ArrayLike, number_for_each(0, 2)] = 0.5
    CR: Annotated[ArrayLike, number_for_each(0, 1)] = 0.5

    size_option = "lambda_"

    def check_dimension(self, dimension: int) -> None:
        for name, value in (("F", self.F), ("CR", self.CR)):
            if np.size(value) not in (1, size := self.size(dimension)):
                raise InputError(
                    f"{name} has {np.size(value)} values, but the population has {size} "
                    "individuals. Give one value, or one for each individual."
                )

    def largest_batch(self, dimension: int, budget: int) -> int:
        return self.size(dimension)

    def new_population(self, streams: Streams, dimension: int) -> Population:
        runs, size, given = len(streams), self.size(dimension), self.given_points(dimension)
        trials = np.empty((runs, size, dimension))
        trials[:, : len(given)] = given
        return Population(
            streams=streams,
            given=len(given),
            size=np.zeros(runs, np.int64),
            points=np.empty((runs, size, dimension)),
            values=np.empty((runs, size)),
            trials=trials,
            scale_factors=np.full((runs, size), self.F, np.float64),
            crossover_rates=np.full((runs, size), self.CR, np.float64),
            order=np.empty(size, np.int64),
        )
