"""One generation of modDE, as an `ask` and a `tell`.

As in modDE, the schedules of the population size and of jSO do not count the first sample.
"""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.jit.memory import as_table
from bbselect.optimizers.bound_corrections import is_outside
from bbselect.optimizers.de.modules.adaptation import Memory, adapt, apply_caps, remember
from bbselect.optimizers.de.modules.bounds import correct
from bbselect.optimizers.de.modules.choices import FIXED, Modules
from bbselect.optimizers.de.modules.crossover import Rotation, cross, rotate, rotate_back
from bbselect.optimizers.de.modules.mutation import jso_weight, mutate
from bbselect.optimizers.de.modules.population import (
    Archive,
    Population,
    add_to_archive,
    ask_first_sample,
    drop_worst,
    select,
    tell_first_sample,
    trim_archive,
)


class State(NamedTuple):
    modules: Modules
    population: Population
    archive: Archive
    memory: Memory
    rotation: Rotation
    given: int  # how many points of the first sample are in place at the start
    originals: int  # how many points of the first sample are not the opposite of another
    budget: int
    spent: Ints  # (runs,) evaluations since the first sample
    picks: Ints  # (n,) scratch


@inline
def ask(state: State, run: int, points: Floats) -> int:
    modules, population = state.modules, state.population
    streams, size, parents = population.streams, population.size[run], population.points[run]
    if size == 0:
        return ask_first_sample(population, run, state.given, state.originals, points)

    weight = jso_weight(state.spent[run], state.budget) if modules.mutation.weights_factor else 1.0
    mutate(modules.mutation, population, state.archive, run, weight, points)
    if modules.rotates:
        rotate(state.rotation, size, parents, points)
    mates = state.rotation.parents if modules.rotates else parents
    cross(modules.crossover, streams, run, population.crossover_rates[run, :size], mates, points)
    if modules.rotates:
        rotate_back(state.rotation, size, points)
    if _keep(points, size, population.trials[run]):
        correct(modules.correction, streams, run, size, parents, points)
        _keep(points, size, population.trials[run])
    return int(size)


@inline
def tell(state: State, run: int, values: Floats) -> None:
    modules, population, archive = state.modules, state.population, state.archive
    if population.size[run] == 0:
        tell_first_sample(population, run, values)
        if modules.mutation.uses_archive:
            for i in range(len(values)):
                add_to_archive(archive, run, population.points[run], i)
        return

    if modules.mutation.uses_archive or modules.adaptation.uses_memory:
        _learn_from_improvements(state, run, values)
    select(population, run, values)
    if modules.adaptation.scale_factor != FIXED or modules.adaptation.crossover_rate != FIXED:
        adapt(modules.adaptation, state.memory, population, run, state.picks)
    state.spent[run] += len(values)
    next_size = np.rint(modules.growth * state.spent[run] + population.values.shape[1])
    while population.size[run] > next_size:
        drop_worst(population, run)
    if modules.mutation.uses_archive:
        trim_archive(archive, population.streams, run, population.size[run])
    if modules.adaptation.uses_caps:
        apply_caps(population, run, state.spent[run], state.budget)


@inline
def _keep(points: Floats, size: int, trials: Floats) -> bool:
    """Copy the points for the selection, and return whether any lies outside the box."""
    source, target = as_table(points), as_table(trials)
    any_outside = False
    for k in range(size * points.shape[1]):
        target[k] = source[k]
        any_outside |= is_outside(source[k])
    return any_outside


@inline
def _learn_from_improvements(state: State, run: int, values: Floats) -> None:
    population, count = state.population, 0
    for i in range(len(values)):
        state.picks[count] = i
        count += values[i] < population.values[run, i]
    improved = state.picks[:count]
    if state.modules.mutation.uses_archive:
        for i in improved:
            add_to_archive(state.archive, run, population.points[run], i)
        trim_archive(state.archive, population.streams, run, population.size[run])
    if state.modules.adaptation.uses_memory:
        remember(state.memory, population, run, values, improved)
