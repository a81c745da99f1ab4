"""A steady-state population that learns which of several kinds of move pay, and shrinks over time.

Each trial competes with one member, at once. The scale factor F and the crossover rate CR follow
their recent successes, as in Tanabe and Fukunaga (2014), "Improving the Search Performance of SHADE
Using Linear Population Size Reduction".
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, routine, spliced
from bbselect.jit.streams import integer
from bbselect.optimizers.auto.archive import (
    ROUNDING,
    Archive,
    Records,
    anywhere,
    chance,
    clip,
    copy,
    gaussian,
    log_uniform,
)
from bbselect.problems.box import LOWER, UPPER

# Towards a leader with crossover; the same without, which suits rotated valleys; from the worse to
# the better members; a few coordinates from other members; a jump of one coordinate at any scale.
_CROSSED, _WHOLE, _REFLECTED, _BORROWED, _JUMP = range(5)
_MOVES = 5
_FOUNDING = -1
_MEMORY_RATE = 0.03

_STATUS = np.dtype(
    [(name, "i8") for name in ("first_size", "last_size", "size", "told", "planned", "beaten")]
    + [(name, "f8") for name in ("radius", "F", "CR")]
)
_TRIAL = np.dtype([("move", "i8"), ("rival", "i8"), ("F", "f8"), ("CR", "f8")])


class Population(NamedTuple):
    status: Records  # (1,) of _STATUS
    members: Floats  # (n, d) by slot
    values: Floats  # (n,) by slot
    ranking: Ints  # (n,) the slots in use, the best first
    beaten: Floats  # (n, d) a ring of members that were replaced
    centre: Floats  # (d,) of the first members, if they are not drawn from the whole box
    rewards: Floats  # (moves,) the recent mean gain in rank of each kind of move
    trials: Records  # (width,) of _TRIAL
    points: Floats  # (width, d) as last asked for


def new_population(dimension: int, largest_size: int, width: int) -> Population:
    members, beaten = np.zeros((2, largest_size, dimension))
    return Population(
        status=np.zeros(1, _STATUS),
        members=members,
        values=np.zeros(largest_size),
        ranking=np.zeros(largest_size, np.int64),
        beaten=beaten,
        centre=np.zeros(dimension),
        rewards=np.zeros(_MOVES),
        trials=np.zeros(width, _TRIAL),
        points=np.zeros((width, dimension)),
    )


@routine
def begin(
    population: Population, archive: Archive, centre: Floats, radius: float, planned: int
) -> None:
    """Plan for so many evaluations. An infinite `radius` spreads the members over the box."""
    status, d = population.status[0], len(centre)
    status.last_size = min(
        int(archive.tuning[0].last_size + archive.tuning[0].last_size_per_dimension * d),
        len(population.values),
    )
    affordable = int(
        archive.tuning[0].first_size_factor
        * (planned / d) ** archive.tuning[0].first_size_by_budget
        * d ** archive.tuning[0].first_size_by_dimension
    )
    status.first_size = min(max(affordable, status.last_size), len(population.values))
    status.size = status.told = status.beaten = 0
    status.planned, status.radius, status.F, status.CR = planned, radius, 0.5, 0.5
    copy(centre, population.centre)
    for move in range(_MOVES):
        population.rewards[move] = 0.05


@spliced
def ask(population: Population, archive: Archive, points: Floats) -> int:
    status, count = population.status[0], len(population.trials)
    is_founding = status.told < status.first_size
    if is_founding:
        count = min(count, status.first_size - status.told)
    for k in range(count):
        point = population.points[k]
        if is_founding:
            population.trials[k].move = _FOUNDING
            for j in range(len(point)):
                near = population.centre[j] + status.radius * gaussian(archive)
                point[j] = near if LOWER <= near <= UPPER else anywhere(archive)
        else:
            _breed(population, archive, k)
        copy(point, points[k])
    return count


@inline
def _pick(population: Population, archive: Archive, among: int) -> int:
    """The slot of one of the best so many members."""
    return population.ranking[integer(archive.streams, 0, among)]


@inline
def _choose_move(population: Population, archive: Archive) -> int:
    """Draw a move by its reward. A floor keeps every move in use, and crossover most of all."""
    total = 0.0
    for reward in population.rewards:
        total += reward
    if chance(archive) < archive.tuning[0].share_crossed:
        return _CROSSED
    left = chance(archive) * total * (1.0 + archive.tuning[0].floor_of_moves * _MOVES)
    for move in range(_MOVES - 1):
        left -= population.rewards[move] + archive.tuning[0].floor_of_moves * total
        if left < 0.0:
            return move
    return _MOVES - 1


@routine
def _breed(population: Population, archive: Archive, k: int) -> None:
    status, trial, point = population.status[0], population.trials[k], population.points[k]
    members, size, d = population.members, status.size, len(point)
    trial.move, trial.rival = _choose_move(population, archive), _pick(population, archive, size)
    trial.F = min(abs(status.F + 0.1 * gaussian(archive) / gaussian(archive)), 1.0)
    trial.CR = status.CR + archive.tuning[0].spread_of_crossover * gaussian(archive)
    leader = _pick(population, archive, max(2, int(archive.tuning[0].share_leading * size)))
    plus = _pick(population, archive, 1 + integer(archive.streams, 0, size) // 2 + size // 2)
    other = integer(archive.streams, 0, size + min(status.beaten, size))
    if other < size and population.ranking[other] == plus:
        other = (other + 1) % size
    minus = members[population.ranking[other]] if other < size else population.beaten[other - size]
    if trial.move == _JUMP and chance(archive) < 0.5:
        trial.rival = leader
    parent, axis = members[trial.rival], integer(archive.streams, 0, d)
    worse = members[population.ranking[size - 1 - integer(archive.streams, 0, (size + 1) // 2)]]
    for j in range(d):
        x = parent[j]
        if trial.move == _WHOLE or (
            trial.move == _CROSSED and (j == axis or chance(archive) < trial.CR)
        ):
            x += trial.F * (members[leader, j] - x + members[plus, j] - minus[j])
        elif trial.move == _REFLECTED:
            x = 0.5 * (members[leader, j] + members[plus, j]) + archive.tuning[
                0
            ].reflection_factor * trial.F * (parent[j] - worse[j])
        elif trial.move == _BORROWED and (j == axis or chance(archive) < 0.5 / d):
            x = members[leader, j] + (trial.F > 0.4) * trial.F * (members[plus, j] - minus[j])
            x = x if x != parent[j] else x + trial.F * (members[plus, j] - minus[j])
        elif trial.move == _JUMP and j == axis:
            x += log_uniform(archive, archive.tuning[0].least_jump, 5.0) * gaussian(archive)
        if not LOWER <= x <= UPPER:  # onto the bound at times, since optima often lie there
            x = (
                clip(x)
                if chance(archive) < archive.tuning[0].share_onto_bound
                else 0.5 * (clip(x) + parent[j])
            )
        point[j] = x


@spliced
def tell(population: Population, archive: Archive, values: Floats) -> bool:
    """Take the values of what was asked, and say whether the members still differ."""
    status, summary = population.status[0], archive.summary[0]
    for k in range(len(values)):
        trial = population.trials[k]
        if trial.move == _FOUNDING:
            trial.rival = population.ranking[status.size] = status.size
            status.size += 1
            _replace(population, k, values[k])
        else:
            _compete(population, archive, k, values[k])
    status.told += len(values)
    progress = min(status.told / status.planned, 1.0)
    planned_size = (
        status.last_size
        + (status.first_size - status.last_size)
        * (1.0 - progress) ** archive.tuning[0].shrinking_exponent
    )
    if status.told > status.first_size:
        status.size = min(status.size, int(planned_size + 0.5))
    best, middle = population.ranking[0], population.ranking[status.size // 2]
    least, summary.radius = population.values[best], 0.0
    summary.spread = population.values[middle] - least if least < math.inf else math.inf
    for j in range(population.members.shape[1]):
        apart = abs(population.members[middle, j] - population.members[best, j])
        summary.radius = max(summary.radius, apart)
    extent = population.values[population.ranking[status.size - 1]] - least
    return status.told <= 2 * status.first_size or extent > ROUNDING * abs(least)


@routine
def _compete(population: Population, archive: Archive, k: int, value: float) -> None:
    status, trial, summary = population.status[0], population.trials[k], archive.summary[0]
    improves, gain = value < population.values[trial.rival], 0.0
    if improves:
        copy(population.members[trial.rival], population.beaten[status.beaten % status.size])
        status.beaten += 1
    if value <= population.values[trial.rival]:
        gain = improves * (0.5 + _replace(population, k, value)) / status.size
    population.rewards[trial.move] += _MEMORY_RATE * (gain - population.rewards[trial.move])
    summary.trust += _MEMORY_RATE * (improves - summary.trust)
    rate = min(archive.tuning[0].learning_rate * gain / status.size, 0.2)
    if trial.move == _CROSSED:
        status.CR += rate * (min(max(trial.CR, 0.0), 1.0) - status.CR)
    if trial.move <= _WHOLE:  # larger factors weigh more, as in the Lehmer mean
        status.F = max(status.F + min(rate * trial.F / status.F, 0.3) * (trial.F - status.F), 0.2)


@routine
def _replace(population: Population, k: int, value: float) -> int:
    """Put a trial in its rival's slot, and return by how many ranks that slot rises."""
    slot, ranking = population.trials[k].rival, population.ranking
    copy(population.points[k], population.members[slot])
    population.values[slot], old = value, 0
    while ranking[old] != slot:
        old += 1
    new = old
    while new > 0 and value < population.values[ranking[new - 1]]:
        ranking[new] = ranking[new - 1]
        new -= 1
    ranking[new] = slot
    return old - new
