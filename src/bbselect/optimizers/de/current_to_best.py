"""nevergrad's differential evolution: current-to-best/1/bin, with no restart.

A trial replaces its parent at once, so trials are asked one at a time. "Best" is the archive's
pessimistic best, which need be neither the lowest point nor a member of the population.
"""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, integer, uniform
from bbselect.optimizers.de.archive import Archive, empty_archive, remember
from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.options import number, whole_number
from bbselect.optimizers.protocol import PopulationOptimizer
from bbselect.problems.box import LOWER, UPPER


class Evolution(NamedTuple):
    streams: Streams
    F1: float
    F2: float
    crossover: float
    given: int  # how many individuals start where the user put them
    parent: Ints  # (runs,) the individual whose turn it is
    population: Floats  # (runs, population, d)
    losses: Floats  # (runs, population) inf until the individual's first evaluation
    trial: Floats  # (runs, d)
    archive: Archive


@inline
def _ask(state: Evolution, run: int, points: Floats) -> int:
    trial, parent = state.trial[run], state.parent[run]
    if state.losses[run, parent] < np.inf:
        _breed(state, run, trial)
    elif parent < state.given:
        for j in range(len(trial)):
            trial[j] = state.population[run, parent, j]
    else:
        for j in range(len(trial)):
            trial[j] = LOWER + (UPPER - LOWER) * uniform(state.streams, run)
    for j in range(len(trial)):
        points[0, j] = trial[j]
    return 1


@inline
def _breed(state: Evolution, run: int, trial: Floats) -> None:
    streams, size, dimension = state.streams, state.population.shape[1], len(trial)
    parent = state.population[run, state.parent[run]]
    # Unlike in textbook DE, these may be the parent, or each other.
    a = state.population[run, integer(streams, run, size)]
    b = state.population[run, integer(streams, run, size)]
    best = state.archive.best_point[run]
    for j in range(dimension):
        trial[j] = bounce(parent[j] + state.F1 * (a[j] - b[j]) + state.F2 * (best[j] - parent[j]))
    always_mutated = integer(streams, run, dimension)
    for other in range(dimension - 1):
        j = other + (other >= always_mutated)
        # Weights of 0 and 1 choose exactly, and avoid a branch that the processor cannot predict.
        inherited = 1.0 * (uniform(streams, run) > state.crossover)
        trial[j] = inherited * parent[j] + (1.0 - inherited) * trial[j]


@inline
def _tell(state: Evolution, run: int, values: Floats) -> None:
    parent = state.parent[run]
    state.parent[run] = parent + 1 if parent + 1 < state.population.shape[1] else 0
    trial, loss = state.trial[run], clip_loss(values[0])
    remember(state.archive, run, trial, loss)
    if loss <= state.losses[run, parent]:
        state.losses[run, parent] = loss
        for j in range(len(trial)):
            state.population[run, parent, j] = trial[j]


@dataclass(frozen=True, kw_only=True)
class DifferentialEvolution(PopulationOptimizer):
    """Differential evolution, with the options of nevergrad's class of the same name.

    With its defaults, this is the study's `DifferentialEvolution`.

    Args:
        popsize: The number of individuals. The default is 30.
        F1: The weight of the difference between two random individuals.
        F2: The weight of the step towards the best point.
        crossover: The chance that a coordinate is taken from the mutant.
        x0: A point of the first population, in the problem's own coordinates.
        population: The whole first population (n, d), in the problem's own coordinates.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.DifferentialEvolution(crossover=0.9), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('DifferentialEvolution(crossover=0.9)', True)
    """

    popsize: Annotated[int | None, whole_number(2)] = None
    F1: Annotated[float, number(0, 2)] = 0.8
    F2: Annotated[float, number(0, 2)] = 0.8
    crossover: Annotated[float, number(0, 1)] = 0.5

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)
    size_option = "popsize"
    compiled_only = ("x0", "population")

    def default_size(self, dimension: int) -> int:
        return 30

    def largest_batch(self, dimension: int, budget: int) -> int:
        return 1

    def library_settings(self) -> dict[str, Any]:
        return {"options": self.changed_options}

    def start(self, streams: Streams, dimension: int, budget: int) -> Evolution:
        runs, size, given = len(streams), self.size(dimension), self.given_points(dimension)
        population = np.empty((runs, size, dimension))
        population[:, : len(given)] = given
        return Evolution(
            streams=streams,
            F1=self.F1,
            F2=self.F2,
            crossover=self.crossover,
            given=len(given),
            parent=np.zeros(runs, np.int64),
            population=population,
            losses=np.full((runs, size), np.inf),
            trial=np.empty((runs, dimension)),
            archive=empty_archive(runs, dimension),
        )
