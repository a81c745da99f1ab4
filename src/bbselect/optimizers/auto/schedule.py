"""A run as a series of episodes. At intervals the policy decides whether to start another."""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, lean_kernel, spliced
from bbselect.jit.streams import Streams, integer
from bbselect.optimizers.auto import cma_state, coordinate_search, descent, evolution_strategy
from bbselect.optimizers.auto.archive import (
    Archive,
    Records,
    anywhere,
    chance,
    copy,
    log_uniform,
    new_archive,
    remember,
)
from bbselect.optimizers.auto.episodes import (
    ANYWHERE,
    BEST,
    COORDINATES,
    DESCENT,
    KEPT,
    KEPT_SHAPE,
    PARTLY_BEST,
    STRATEGY,
    TABLE,
)
from bbselect.optimizers.auto.observation import (
    LOOKS_FINISHED,
    OBSERVATIONS,
    Progress,
    begin_episode,
    is_success,
    new_progress,
    note,
    observe,
)
from bbselect.optimizers.auto.policy import DECISIONS, GO_ON, Policy, decide
from bbselect.optimizers.auto.quadratic_model import points_needed
from bbselect.optimizers.auto.tuning import as_record

_LARGEST_POPULATION = 400
_PATIENCE = 0.5  # The policy is asked again when the episode has aged by this share.

_CLOCK = np.dtype(
    [("has_start", "?"), ("is_over", "?"), ("decisions", "i8")]
    # The counts of evaluations from which the episode is next observed, from which the policy is
    # asked if the episode then looks finished, and from which it is asked in any case.
    + [(name, "i8") for name in ("next_check", "next_doubt", "next_decision")]
)

# A row of the trace: the observations, which decisions were allowed, and then these.
TRACED_DECISION, TRACED_EVALUATIONS, TRACED_BEST = range(
    OBSERVATIONS + DECISIONS, OBSERVATIONS + DECISIONS + 3
)
TRACE_COLUMNS = TRACED_BEST + 1


class State(NamedTuple):
    """That of a single run."""

    archive: Archive
    progress: Progress
    strategy: cma_state.Strategy
    descent: descent.Descent
    lines: coordinate_search.Lines
    policy: Policy
    clock: Records  # (1,) of _CLOCK
    asked: Floats  # (largest batch, d)
    units: Floats  # scratch for the policy
    trace: Floats  # (n, TRACE_COLUMNS) the first n - 1 decisions; the last row is scratch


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
        strategy=cma_state.new_strategy(dimension, size),
        descent=descent.new_descent(dimension),
        lines=coordinate_search.new_lines(dimension),
        policy=policy,
        clock=np.array([(len(given), True, 0, 0, 0, 0)], _CLOCK),
        asked=asked,
        units=np.zeros(policy.first.shape[1]),
        trace=trace,
    )


@spliced
def ask(state: State, run: int, points: Floats) -> int:
    archive, clock = state.archive, state.clock[0]
    if clock.has_start:
        copy(state.asked[0], points[0])
        return 1
    is_due = archive.summary[0].evaluations >= clock.next_check
    if clock.is_over or (is_due and state.strategy.status[0].told == 0):
        _check(state)
    search = TABLE[state.progress.status[0].kind].search
    if search == STRATEGY:
        count = evolution_strategy.ask(state.strategy, archive, state.asked)
    elif search == DESCENT:
        count = descent.ask(state.descent, archive, state.asked)
    else:
        count = coordinate_search.ask(state.lines, archive, state.asked)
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
    if state.clock[0].has_start:
        state.clock[0].has_start = False
        return
    search = TABLE[state.progress.status[0].kind].search
    if search == STRATEGY:
        goes_on = evolution_strategy.tell(state.strategy, archive, values)
    elif search == DESCENT:
        goes_on = descent.tell(state.descent, archive, values)
    else:
        goes_on = coordinate_search.tell(state.lines, archive, values)
    state.clock[0].is_over = not goes_on


@lean_kernel
def absorb(archive: Archive, points: Floats, values: Floats) -> None:
    """Take in evaluations that the run did not ask for. Later episodes start from the best one."""
    for k in range(len(values)):
        remember(archive, points[k], values[k])


@spliced
def _check(state: State) -> None:
    """Observe the episode, and let the policy decide if that is due.

    The policy is asked a few times in an episode only. If it could give up at every check, a long
    episode would hardly ever be finished in training, and its worth would stay unknown.
    """
    archive, status, clock = state.archive, state.progress.status[0], state.clock[0]
    row, now = (
        state.trace[min(clock.decisions, len(state.trace) - 1)],
        archive.summary[0].evaluations,
    )
    observe(state.progress, archive, clock.is_over, row[:OBSERVATIONS])
    if status.kind >= 0 and status.value < status.rival:
        _keep_shape(state)
    is_in_doubt = row[LOOKS_FINISHED] != 0.0 and now >= clock.next_doubt
    if clock.is_over or is_in_doubt or now >= clock.next_decision:
        decision = _decide(state, row)
        if decision != GO_ON:
            begin_episode(state.progress, archive, decision)
            _begin(state, decision)
        age, left = now - status.start, archive.summary[0].budget - now
        clock.is_over, clock.next_doubt = False, now + int(is_in_doubt * _PATIENCE * age / 2)
        clock.next_decision = now + min(max(int(_PATIENCE * age), _warm_up(state)), left // 2)
    clock.next_check = now + _interval(state)


@spliced
def _decide(state: State, row: Floats) -> int:
    """Draw a decision from the observations in this row of the trace, and complete the row."""
    summary, is_allowed = state.archive.summary[0], row[OBSERVATIONS:TRACED_DECISION]
    _allow_episodes(state, row[LOOKS_FINISHED] != 0.0 or state.clock[0].is_over, is_allowed)
    is_allowed[GO_ON] = not state.clock[0].is_over
    luck = chance(state.archive)
    decision = decide(state.policy, row[:OBSERVATIONS], is_allowed, state.units, luck)
    row[TRACED_DECISION], row[TRACED_EVALUATIONS] = decision, summary.evaluations
    row[TRACED_BEST] = summary.best_value
    state.clock[0].decisions += 1
    return decision


@spliced
def _allow_episodes(state: State, is_finished: bool, is_allowed: Floats) -> None:
    """Rule out the kinds that lack their start, and those that would repeat what has been done.

    For that, it also notes when a descent has finished at the best point.
    """
    summary, status = state.archive.summary[0], state.progress.status[0]
    current = TABLE[max(status.kind, 0)]
    is_at_best = status.value <= summary.best_value or current.origin in (BEST, KEPT_SHAPE)
    descends_at_best = current.search == DESCENT and is_at_best
    if descends_at_best and is_finished:
        status.settled_value = summary.best_value
    is_settled = descends_at_best or status.settled_value == summary.best_value
    has_kept = cma_state.kept_radius(state.strategy) > 1e-13
    for kind in range(GO_ON):
        search, origin = TABLE[kind].search, TABLE[kind].origin
        has_origin = has_kept if origin in (KEPT, KEPT_SHAPE) else summary.stored > 0
        is_repeat = search == DESCENT and origin in (BEST, KEPT_SHAPE) and is_settled
        is_repeat |= search == current.search == COORDINATES and not state.clock[0].is_over
        is_allowed[kind] = (origin == ANYWHERE or has_origin) and not is_repeat


@inline
def _warm_up(state: State) -> int:
    """How many evaluations the current search needs before its worth can be judged."""
    search, d = TABLE[state.progress.status[0].kind].search, len(state.archive.best)
    if search == STRATEGY:
        return (4 + d // 2) * state.strategy.status[0].size
    return 6 * d + 6


@inline
def _keep_shape(state: State) -> None:
    """The search that holds the best point leaves what it has learnt of the landscape there."""
    episode, archive = TABLE[state.progress.status[0].kind], state.archive
    search = episode.search
    # A fresh search that only polishes the best point knows less than the one that found it.
    if episode.origin not in (KEPT, KEPT_SHAPE) and not is_success(state.progress):
        return
    if search == STRATEGY:
        cma_state.keep(state.strategy)
    elif search == DESCENT and descent.has_learnt_shape(state.descent):
        radius = archive.summary[0].radius
        cma_state.keep_shape(state.strategy, archive.best, state.descent.H, radius)


@inline
def _interval(state: State) -> int:
    """A few iterations of the current search, and more the longer it has run."""
    status, d = state.progress.status[0], len(state.archive.best)
    search, least = TABLE[status.kind].search, 6 + 3 * d
    if search == STRATEGY:
        least = max(least, 2 * state.strategy.status[0].size)
    elif search == COORDINATES:
        least = 6 * d
    return max(least, (state.archive.summary[0].evaluations - status.start) // 10)


@spliced
def _begin(state: State, kind: int) -> None:
    archive, episode, start = state.archive, TABLE[kind], state.asked[0]
    summary = archive.summary[0]
    radius = episode.least_radius
    if episode.largest_radius > radius:
        radius = log_uniform(archive, radius, episode.largest_radius)
    _choose_start(archive, episode.origin, summary.evaluations == 0, start)
    planned = max(int(episode.share * (summary.budget - summary.evaluations)), 1)
    kept_radius, state.strategy.status[0].told = cma_state.kept_radius(state.strategy), 0
    if episode.search == STRATEGY:
        if episode.origin == KEPT:
            radius = kept_radius
            cma_state.resume(state.strategy, archive.best)
        else:
            cma_state.begin(state.strategy, start, radius, episode.origin == KEPT_SHAPE)
        cma_state.plan(state.strategy, archive, episode.size, planned)
    elif episode.search == DESCENT:
        if episode.origin == BEST:
            radius = min(max(3 * state.progress.status[0].best_radius, 1e-6), 1.0)
        elif episode.origin == KEPT_SHAPE:
            radius = kept_radius
            cma_state.write_kept_shape(state.strategy, state.descent.H)
        value = summary.best_value if episode.origin in (BEST, KEPT_SHAPE) else math.nan
        descent.begin(state.descent, start, value, radius, episode.origin == KEPT_SHAPE)
    else:
        coordinate_search.begin(state.lines, archive)
    summary.radius, summary.spread, summary.trust = min(radius, 5.0), math.inf, 0.5
    state.progress.status[0].radius_at_check = summary.radius


@inline
def _choose_start(archive: Archive, origin: int, is_first: bool, x: Floats) -> None:
    copy(archive.best, x)
    changed = integer(archive.streams, 0, len(x))
    for j in range(len(x)):
        if origin == ANYWHERE:
            # Not the very centre, where many test functions have their optimum or a singularity.
            x[j] = anywhere(archive) * (0.1 if is_first else 0.85)
        elif origin == PARTLY_BEST and (j == changed or chance(archive) < 0.15):
            x[j] = anywhere(archive)
