"""nevergrad's `DifferentialEvolution()`: current-to-best/1/bin on 30 points, and no restart.

A trial replaces its parent at once, so trials are asked one at a time. "Best" is the archive's
pessimistic best, which need be neither the lowest point nor a member of the population.
"""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, integer, uniform
from bbselect.optimizers.de.archive import Archive, empty_archive, remember
from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.problems.box import LOWER, UPPER

POPULATION = 30
WEIGHT = 0.8  # F1 and F2
CROSSOVER_RATE = 0.5  # CR


class Evolution(NamedTuple):
    streams: Streams
    told: Ints  # (runs,)
    population: Floats  # (runs, population, d)
    losses: Floats  # (runs, population)
    trial: Floats  # (runs, d)
    archive: Archive


def start(streams: Streams, dimension: int, budget: int) -> Evolution:
    runs = len(streams)
    return Evolution(
        streams=streams,
        told=np.zeros(runs, np.int64),
        population=np.empty((runs, POPULATION, dimension)),
        losses=np.full((runs, POPULATION), np.inf),
        trial=np.empty((runs, dimension)),
        archive=empty_archive(runs, dimension),
    )


@inline
def ask(state: Evolution, run: int, points: Floats) -> int:
    trial = state.trial[run]
    if state.told[run] < POPULATION:
        for j in range(len(trial)):
            trial[j] = LOWER + (UPPER - LOWER) * uniform(state.streams, run)
    else:
        _breed(state, run, trial)
    for j in range(len(trial)):
        points[0, j] = trial[j]
    return 1


@inline
def _breed(state: Evolution, run: int, trial: Floats) -> None:
    streams, dimension = state.streams, len(trial)
    parent = state.population[run, state.told[run] % POPULATION]
    # Unlike in textbook DE, these may be the parent, or each other.
    a = state.population[run, integer(streams, run, POPULATION)]
    b = state.population[run, integer(streams, run, POPULATION)]
    best = state.archive.best_point[run]
    for j in range(dimension):
        trial[j] = bounce(parent[j] + WEIGHT * (a[j] - b[j]) + WEIGHT * (best[j] - parent[j]))
    always_mutated = integer(streams, run, dimension)
    for other in range(dimension - 1):
        j = other + (other >= always_mutated)
        # A blend by 0 or 1 is exact, and a branch on a coin toss is mispredicted half the time.
        inherited = 1.0 * (uniform(streams, run) > CROSSOVER_RATE)
        trial[j] = inherited * parent[j] + (1.0 - inherited) * trial[j]


@inline
def tell(state: Evolution, run: int, values: Floats) -> None:
    parent = state.told[run] % POPULATION
    state.told[run] += 1
    trial, loss = state.trial[run], clip_loss(values[0])
    remember(state.archive, run, trial, loss)
    if loss <= state.losses[run, parent]:
        state.losses[run, parent] = loss
        for j in range(len(trial)):
            state.population[run, parent, j] = trial[j]


OPTIMIZER = CompiledOptimizer(start, ask, tell, largest_batch=lambda dimension, budget: 1)
