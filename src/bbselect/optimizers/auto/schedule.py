"""A run as a series of episodes. At intervals the policy decides whether to start another."""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, lean_kernel, spliced
from bbselect.jit.streams import Streams, integer
from bbselect.optimizers.auto import coordinate_search, descent, evolution_strategy, population
from bbselect.optimizers.auto.archive import (
    Archive,
    anywhere,
    chance,
    clip,
    copy,
    gaussian,
    log_uniform,
    new_archive,
    remember,
)
from bbselect.optimizers.auto.episodes import (
    AFFORDABLE,
    ANYWHERE,
    BEST,
    COORDINATES,
    DESCENT,
    KEPT,
    KEPT_SHAPE,
    NEAR_BEST,
    PARTLY_BEST,
    STRATEGY,
    TABLE,
)
from bbselect.optimizers.auto.observation import (
    OBSERVATIONS,
    Progress,
    begin_episode,
    new_progress,
    note,
    observe,
)
from bbselect.optimizers.auto.policy import DECISIONS, GO_ON, Policy, decide
from bbselect.optimizers.auto.quadratic_model import points_needed
from bbselect.optimizers.auto.tuning import as_record

_LARGEST_POPULATION = 400
_IS_OVER, _NEXT_CHECK, _DECISIONS_MADE, _HAS_START = range(4)

# A row of the trace: the observations, which decisions were allowed, and then these.
TRACED_DECISION, TRACED_EVALUATIONS, TRACED_BEST = range(
    OBSERVATIONS + DECISIONS, OBSERVATIONS + DECISIONS + 3
)
TRACE_COLUMNS = TRACED_BEST + 1


class State(NamedTuple):
    """That of a single run."""

    archive: Archive
    progress: Progress
    strategy: evolution_strategy.Strategy
    descent: descent.Descent
    lines: coordinate_search.Lines
    population: population.Population
    policy: Policy
    counters: Ints  # (4,) by the names above
    asked: Floats  # (largest batch, d)
    units: Floats  # scratch for the policy
    trace: Floats  # (n, TRACE_COLUMNS) the first n - 1 decisions, and the latest


def largest_batch(dimension: int, budget: int, width: int) -> int:
    return max(_largest_population(dimension, budget, width), 2 * dimension)


def _largest_population(dimension: int, budget: int, width: int) -> int:
    useful = min(max(budget // 20, 4 * dimension, 32), _LARGEST_POPULATION)
    return -(-useful // width) * width


def new_state(
    streams: Streams, budget: int, width: int, given: Floats, policy: Policy, trace: Floats
) -> State:
    """`given` holds the start point, if there is one, as a row of (n, d)."""
    dimension = given.shape[1]
    size = _largest_population(dimension, budget, width)
    asked = np.zeros((largest_batch(dimension, budget, width), dimension))
    asked[: len(given)] = given
    return State(
        archive=new_archive(
            streams, dimension, budget, width, points_needed(dimension), as_record(policy.tuning)
        ),
        progress=new_progress(dimension),
        strategy=evolution_strategy.new_strategy(dimension, size),
        descent=descent.new_descent(dimension),
        lines=coordinate_search.new_lines(dimension),
        population=population.new_population(dimension, size, width),
        policy=policy,
        counters=np.array([True, 0, 0, len(given)], np.int64),
        asked=asked,
        units=np.zeros(policy.first.shape[1]),
        trace=trace,
    )


@spliced
def ask(state: State, run: int, points: Floats) -> int:
    archive, counters = state.archive, state.counters
    if counters[_HAS_START]:
        copy(state.asked[0], points[0])
        return 1
    if counters[_IS_OVER] or (
        archive.summary[0].evaluations >= counters[_NEXT_CHECK]
        and state.strategy.status[0].told == 0
    ):
        _check(state)
    search = TABLE[state.progress.status[0].kind].search
    if search == STRATEGY:
        count = evolution_strategy.ask(state.strategy, archive, state.asked)
    elif search == DESCENT:
        count = descent.ask(state.descent, archive, state.asked)
    elif search == COORDINATES:
        count = coordinate_search.ask(state.lines, archive, state.asked)
    else:
        count = population.ask(state.population, archive, state.asked)
    for k in range(count):
        copy(state.asked[k], points[k])
    return count


@spliced
def tell(state: State, run: int, values: Floats) -> None:
    archive = state.archive
    archive.summary[0].evaluations += len(values)
    for k in range(len(values)):
        remember(archive, state.asked[k], values[k])
        note(state.progress, state.asked[k], values[k])
    if state.counters[_HAS_START]:
        state.counters[_HAS_START] = False
        return
    search = TABLE[state.progress.status[0].kind].search
    if search == STRATEGY:
        goes_on = evolution_strategy.tell(state.strategy, archive, values)
    elif search == DESCENT:
        goes_on = descent.tell(state.descent, archive, values)
    elif search == COORDINATES:
        goes_on = coordinate_search.tell(state.lines, archive, values)
    else:
        goes_on = population.tell(state.population, archive, values)
    state.counters[_IS_OVER] = not goes_on


@lean_kernel
def absorb(archive: Archive, points: Floats, values: Floats) -> None:
    """Take in evaluations that the run did not ask for. Later episodes start from the best one."""
    for k in range(len(values)):
        remember(archive, points[k], values[k])


@spliced
def _check(state: State) -> None:
    """Let the policy decide, and set the time of its next decision."""
    archive, status, counters = state.archive, state.progress.status[0], state.counters
    summary, is_over = archive.summary[0], counters[_IS_OVER] != 0
    row = state.trace[min(counters[_DECISIONS_MADE], len(state.trace) - 1)]
    counters[_DECISIONS_MADE] += 1
    seen, is_allowed = row[:OBSERVATIONS], row[OBSERVATIONS:TRACED_DECISION]
    observe(state.progress, archive, is_over, seen)
    if status.value < status.rival and status.kind >= 0:
        _keep_shape(state)
    has_kept = evolution_strategy.kept_radius(state.strategy) > 1e-13
    for kind in range(GO_ON):
        origin = TABLE[kind].origin
        has_origin = has_kept if origin in (KEPT, KEPT_SHAPE) else summary.stored > 0
        is_allowed[kind] = origin == ANYWHERE or has_origin
    is_allowed[GO_ON] = not is_over
    decision = decide(state.policy, seen, is_allowed, state.units, chance(archive))
    row[TRACED_DECISION], row[TRACED_EVALUATIONS] = decision, summary.evaluations
    row[TRACED_BEST] = summary.best_value
    if decision != GO_ON:
        begin_episode(state.progress, archive, decision)
        _begin(state, decision)
    counters[_IS_OVER] = False
    counters[_NEXT_CHECK] = summary.evaluations + _interval(state)


@inline
def _keep_shape(state: State) -> None:
    """The search that holds the best point leaves what it has learnt of the landscape there."""
    search, archive = TABLE[state.progress.status[0].kind].search, state.archive
    if search == STRATEGY:
        evolution_strategy.keep(state.strategy)
    elif search == DESCENT and descent.has_learnt_shape(state.descent):
        radius = archive.summary[0].radius
        evolution_strategy.keep_shape(state.strategy, archive.best, state.descent.H, radius)


@inline
def _interval(state: State) -> int:
    """A few iterations of the current search, and more the longer it has run."""
    status, d = state.progress.status[0], len(state.archive.best)
    search, least = TABLE[status.kind].search, 6 + 3 * d
    if search == STRATEGY:
        least = max(least, 2 * state.strategy.status[0].size)
    elif search == COORDINATES:
        least = 6 * d
    elif search != DESCENT:
        least = max(least, 4 * state.population.status[0].first_size)
    return max(least, (state.archive.summary[0].evaluations - status.start) // 10)


@spliced
def _begin(state: State, kind: int) -> None:
    archive, episode, start = state.archive, TABLE[kind], state.asked[0]
    summary, d = archive.summary[0], len(start)
    radius = episode.least_radius
    if episode.largest_radius > radius:
        radius = log_uniform(archive, radius, episode.largest_radius)
    _choose_start(archive, episode.origin, radius, summary.evaluations == 0, start)
    left = summary.budget - summary.evaluations
    state.strategy.status[0].told = 0
    tuning, kept_radius = archive.tuning[0], evolution_strategy.kept_radius(state.strategy)
    usual = tuning.least_size + tuning.size_per_log_dimension * math.log(d)
    if episode.origin == KEPT_SHAPE:
        radius = min(radius * kept_radius, 2.5)
    if episode.origin == KEPT:
        evolution_strategy.resume(state.strategy, archive, int(usual))
        radius = kept_radius
    elif episode.search == STRATEGY:
        affordable = left / (tuning.generations_needed * (d + 5))
        size = int(max(affordable if episode.size == AFFORDABLE else episode.size * usual, usual))
        inherits = episode.origin == KEPT_SHAPE
        evolution_strategy.begin(state.strategy, archive, start, radius, size, inherits)
    elif episode.search == DESCENT:
        if episode.origin == BEST:
            radius = min(max(3 * state.progress.status[0].best_radius, 1e-6), 1.0)
        elif episode.origin == KEPT_SHAPE:
            evolution_strategy.write_kept_shape(state.strategy, state.descent.H)
        value = summary.best_value if episode.origin in (BEST, KEPT_SHAPE) else math.nan
        descent.begin(state.descent, start, value, radius, episode.origin == KEPT_SHAPE)
    elif episode.search == COORDINATES:
        coordinate_search.begin(state.lines, archive)
    else:
        population.begin(state.population, archive, start, radius, max(int(episode.size * left), 1))
    summary.radius, summary.spread, summary.trust = min(radius, 5.0), math.inf, 0.5
    state.progress.status[0].radius_at_check = summary.radius


@inline
def _choose_start(archive: Archive, origin: int, radius: float, is_first: bool, x: Floats) -> None:
    copy(archive.best, x)
    changed = integer(archive.streams, 0, len(x))
    for j in range(len(x)):
        if origin == ANYWHERE:
            # Not the very centre, where many test functions have their optimum or a singularity.
            x[j] = anywhere(archive) * (0.1 if is_first else 0.85)
        elif origin == NEAR_BEST:
            x[j] = clip(x[j] + radius * gaussian(archive))
        elif origin == PARTLY_BEST and (j == changed or chance(archive) < 0.15):
            x[j] = anywhere(archive)
