"""Real-valued GOMEA (Bouter et al., 2017) with univariate linkage, as the gomea package runs it.

A generation copies the best individual into row 0, where it stays, and takes the others through:

1. Mixing. Variable by variable, each tries a value from a normal fitted to the selection.
2. The anticipated mean shift. The first few try a step along the path of the selection's mean.
3. Forced improvement. A stalled individual is pulled towards the best, or else replaced by it.

The search itself is unbounded. Points are bounced into the box only to be evaluated.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from bbselect.arrays import Bools, Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams
from bbselect.optimizers.gomea.generation import (
    STATUS,
    VARIABLE,
    Population,
    ask_everyone,
    ask_forced,
    ask_mixed,
    ask_shifted,
    begin_generation,
    find_stalled,
    scatter,
    tally,
    tell_everyone,
    tell_forced,
    tell_mixed,
    tell_shifted,
)
from bbselect.optimizers.gomea.schedule import (
    ROUND_OVER,
    Records,
    begin_round,
    new_schedules,
    next_turn,
    population_sizes,
)
from bbselect.optimizers.options import StepSize, whole_number
from bbselect.optimizers.protocol import CompiledOptimizer

_REEVALUATION_PERIOD = 50  # generations; the package does so even for a black box

# What a run's next batch is for. The last three are passed through without evaluations.
_INITIALISE, _REEVALUATE, _MIX, _SHIFT, _FORCE, _TALLY, _FIND_STALLED, _NEXT_TURN = range(8)
_CURSOR = np.dtype([("phase", np.int64), ("population", np.int64)])


class State(NamedTuple):
    """A run's populations lie one after another along the axis of individuals."""

    streams: Streams
    corner: Floats  # (d,) the lowest one of the cube in which populations start
    width: float  # of that cube
    cursors: Records  # (runs,)
    schedules: Records  # (runs,)
    populations: Records  # (runs, populations)
    statuses: Records  # (runs, populations)
    variables: Records  # (runs, populations, d)
    points: Floats  # (runs, individuals, d)
    values: Floats  # (runs, individuals)
    stalls: Ints  # (runs, individuals) generations without improvement
    improved: Bools  # (runs, largest size) in the current generation
    samples: Floats  # (runs, largest size) the values on trial for one variable
    orders: Ints  # (runs, d) of the variables in the current generation
    chosen: Ints  # (largest size,) scratch


@inline
def _current(state: State, run: int) -> Population:
    cursor = state.cursors[run]
    record = state.populations[run, cursor.population]
    first, end = record.first, record.first + record.rows
    return Population(
        state.variables[run, cursor.population],
        state.points[run][first:end],
        state.values[run][first:end],
        state.stalls[run][first:end],
        state.improved[run],
        state.samples[run],
        state.orders[run],
        state.chosen,
    )


@inline
def _ask(state: State, run: int, points: Floats) -> int:
    cursor = state.cursors[run]
    if cursor.phase == _NEXT_TURN:
        schedule, populations = state.schedules[run], state.populations[run]
        cursor.population = next_turn(schedule, populations)
        if cursor.population == ROUND_OVER:
            cursor.population = begin_round(schedule, populations, state.values[run])
            cursor.phase = _INITIALISE

    population, status = _current(state, run), state.statuses[run, cursor.population]
    if cursor.phase == _NEXT_TURN:
        begin_generation(population, status, state.streams, run)
        is_due = (status.generations + 1) % _REEVALUATION_PERIOD == 0
        cursor.phase = _REEVALUATE if is_due else _MIX

    if cursor.phase == _FORCE:
        return ask_forced(population, status, points)
    if cursor.phase == _MIX:
        return ask_mixed(population, status, state.streams, run, points)
    if cursor.phase == _SHIFT:
        return ask_shifted(population, points)
    if cursor.phase == _INITIALISE:
        scatter(population, state.corner, state.width, state.streams, run)
    return ask_everyone(population, points)


@inline
def _tell(state: State, run: int, values: Floats) -> None:
    cursor = state.cursors[run]
    population, status = _current(state, run), state.statuses[run, cursor.population]
    if cursor.phase == _FORCE:
        if tell_forced(population, status, values):
            cursor.phase = _FIND_STALLED
    elif cursor.phase == _MIX:
        if tell_mixed(population, status, state.streams, run, values):
            cursor.phase = _SHIFT if status.generations > 0 else _TALLY
    elif cursor.phase == _SHIFT:
        tell_shifted(population, state.streams, run, values)
        cursor.phase = _TALLY
    else:
        tell_everyone(population, values)
        cursor.phase = _NEXT_TURN if cursor.phase == _INITIALISE else _MIX

    if cursor.phase == _TALLY:
        state.populations[run, cursor.population].retired = tally(population, status)
        cursor.phase = _FIND_STALLED
    if cursor.phase == _FIND_STALLED:
        cursor.phase = _FORCE if find_stalled(population, status) else _NEXT_TURN


@dataclass(frozen=True, kw_only=True)
class GOMEA(CompiledOptimizer):
    """Real-valued GOMEA with univariate linkage, which interleaves ever larger populations.

    With its defaults, this is the study's `GOMEA`. Each population starts in a cube, which by
    default is [0, 1]^d of the standard box [-5, 5]^d.

    Args:
        x0: The centre of that cube, in the problem's own coordinates.
        sigma0: Half the width of that cube, in tenths of the box's width.
        base_population_size: The size of the first population. Each later one is twice as large.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.GOMEA(x0=0, sigma0=5), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('GOMEA(x0=0, sigma0=5)', True)
    """

    sigma0: StepSize = 0.5
    # In a smaller population, no individual would take the mean shift.
    base_population_size: Annotated[int, whole_number(6)] = 10

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)

    def largest_batch(self, dimension: int, budget: int) -> int:
        return population_sizes(self.base_population_size, dimension, budget)[-1]

    def start(self, streams: Streams, dimension: int, budget: int) -> State:
        runs, sizes = len(streams), population_sizes(self.base_population_size, dimension, budget)
        schedules, populations = new_schedules(runs, sizes)
        cursors = np.zeros(runs, _CURSOR)
        cursors["phase"] = _NEXT_TURN
        variables = np.zeros((runs, len(sizes), dimension), VARIABLE)
        variables["multiplier"] = 1.0
        return State(
            streams=streams,
            corner=self.first_point(dimension, default=0.5) - self.sigma0,
            width=2 * self.sigma0,
            cursors=cursors,
            schedules=schedules,
            populations=populations,
            statuses=np.zeros(populations.shape, STATUS),
            variables=variables,
            points=np.empty((runs, sum(sizes), dimension)),
            values=np.empty((runs, sum(sizes))),
            stalls=np.zeros((runs, sum(sizes)), np.int64),
            improved=np.zeros((runs, sizes[-1]), np.bool_),
            samples=np.empty((runs, sizes[-1])),
            orders=np.empty((runs, dimension), np.int64),
            chosen=np.empty(sizes[-1], np.int64),
        )
