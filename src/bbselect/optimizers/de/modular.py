"""modDE's default configuration, DE/rand/1/bin.

Its donors must differ from the target, but unlike in the textbook they may equal one another.
"""

from dataclasses import dataclass

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams
from bbselect.optimizers.de.operators import (
    ModularOptions,
    Population,
    ask_first_sample,
    cross_and_saturate,
    draw_other,
    select,
    tell_first_sample,
)


@inline
def _ask(population: Population, run: int, points: Floats) -> int:
    size, parents = population.size[run], population.points[run]
    if size == 0:
        return ask_first_sample(population, run, points)
    for i in range(size):
        base = draw_other(population.streams, run, size, i)
        plus = draw_other(population.streams, run, size, i)
        minus = draw_other(population.streams, run, size, i)
        factor = population.scale_factors[run, i]
        for j in range(parents.shape[1]):
            difference = parents[plus, j] - parents[minus, j]
            points[i, j] = parents[base, j] + factor * difference
    cross_and_saturate(population, run, points)
    return int(size)


@inline
def _tell(population: Population, run: int, values: Floats) -> None:
    if population.size[run] == 0:
        tell_first_sample(population, run, values)
    else:
        select(population, run, values)


@dataclass(frozen=True, kw_only=True)
class ModularDE(ModularOptions):
    """DE/rand/1/bin with saturated bounds, under the argument names of modde's `ModularDE`.

    With its defaults, this is the optimizer named `modde`.

    Args:
        lambda_: The number of individuals. The default is 10 d.
        F: The scale factor of the mutation. Give one number, or one for each individual.
        CR: The crossover rate. Give one number, or one for each individual.
        x0: A point of the first population, in the problem's own coordinates.
        population: The whole first population (n, d), in the problem's own coordinates.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.ModularDE(F=0.7, CR=0.9), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('ModularDE(F=0.7, CR=0.9)', True)
    """

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)

    def default_size(self, dimension: int) -> int:
        return 10 * dimension

    def start(self, streams: Streams, dimension: int, budget: int) -> Population:
        return self.new_population(streams, dimension)
