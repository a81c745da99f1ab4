"""Adds COCO's frozen outliers, with the same numbers as `cocoex.noiser.Noisifier`.

The noise at a point depends only on its first two coordinates, which seed BBOB's generator. That
seed is not a whole number, so each step of the generator rounds and none can be skipped. For speed,
the generator runs for several points at once, on lanes.
"""

import math
from typing import NamedTuple

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, lean_kernel, routine
from bbselect.jit.lanes import WIDTH, Lanes, trunc, where
from bbselect.jit.memory import Block, Table, after, cells, stack_block
from bbselect.problems.instances import (
    INSTEAD_OF_ZERO,
    MODULUS,
    MULTIPLIER,
    SHUFFLE_SLOTS,
    SLOT_WIDTH,
    WARM_UP,
)

_QUOTIENT, _REMAINDER = divmod(MODULUS, MULTIPLIER)  # for Schrage's method
_DISCARDED_DRAWS = 2
_FIRST_DRAW = WARM_UP + _DISCARDED_DRAWS
_CAUCHY_DRAWS = 4
_STATES = _FIRST_DRAW + _CAUCHY_DRAWS
# The seed is multiplied by one of these factors, depending on what is drawn.
_CHOICE, _BAD_OUTLIER, _GOOD_OUTLIER = 3.0, 5.0, 6.0
_LARGEST_SEED = 1e21
_LEAST_DENOMINATOR = 1e-21


class Outliers(NamedTuple):
    """How often a value is an outlier, which is off by π/2 times the size of a Cauchy number."""

    level: float = 0.0  # the share of points with an outlier
    good_share: float = 0.0  # the share of outliers that are subtracted, not added


NO_OUTLIERS = Outliers()


@inline
def _seed(points: Floats, row: int, use: float) -> float:
    second = points[row, 1] if points.shape[1] > 1 else 0.0
    frozen = abs(use * (1 + 1.23468 * points[row, 0] + 2.34579 * second))
    seed = frozen + 1 / (frozen + 136247e-22)
    if not math.isfinite(seed):
        return 1.0
    while seed > _LARGEST_SEED:
        seed /= 9
    return seed


@routine
def _generate(state: Lanes, states: Block) -> None:
    """Write the generator states that follow each lane's seed to `states`."""
    for step in range(_STATES):
        high = trunc(state / _QUOTIENT)
        state = MULTIPLIER * (state - high * _QUOTIENT) - _REMAINDER * high
        state = where(state < 0.0, state + MODULUS, state)
        states[step] = state


@inline
def _shuffle(states: Table, count: int) -> Table:
    """Turn one lane's states into `count` uniform numbers, which lie WIDTH apart."""
    drawn = states[(WARM_UP - 1) * WIDTH]
    for step in range(WARM_UP, _FIRST_DRAW + count):
        slot = (WARM_UP - 1 - int(drawn / SLOT_WIDTH) % SHUFFLE_SLOTS) * WIDTH
        drawn, states[slot] = states[slot], states[step * WIDTH]
        states[step * WIDTH] = drawn / MODULUS if drawn else INSTEAD_OF_ZERO
    return after(states, _FIRST_DRAW * WIDTH)


@inline
def _normal_size(uniforms: Table) -> float:
    return abs(math.sqrt(-2 * math.log(uniforms[0])) * math.cos(math.tau * uniforms[WIDTH]))


@inline
def _add_errors(
    points: Floats,
    rows: Table,
    signs: Table,
    count: int,
    seeds: Block,
    states: Block,
    observed: Floats,
) -> None:
    """Add an error of the given sign to each of `count` rows. `seeds` and `states` are scratch."""
    for lane in range(count):
        use = _BAD_OUTLIER if signs[lane] > 0 else _GOOD_OUTLIER
        cells(seeds)[lane] = _seed(points, int(rows[lane]), use)
    _generate(seeds[0], states)
    for lane in range(count):
        uniforms = _shuffle(after(cells(states), lane), _CAUCHY_DRAWS)
        denominator = max(_LEAST_DENOMINATOR, _normal_size(after(uniforms, 2 * WIDTH)))
        cauchy = _normal_size(uniforms) / denominator
        observed[int(rows[lane])] += signs[lane] * math.pi / 2 * cauchy


@lean_kernel
def disturb(outliers: Outliers, points: Floats, values: Floats, observed: Floats) -> None:
    """Write the values (n,) of the points (n, d), plus their noise, to `observed` (n,)."""
    n = len(points)
    for row in range(n):
        observed[row] = values[row]
    if outliers.level <= 0:
        return
    p_subtract = outliers.level * outliers.good_share
    p_add = outliers.level - p_subtract
    seeds, states = stack_block(1), stack_block(_STATES)
    # Outliers wait here until they fill the lanes, since drawing one error costs as much as 16.
    rows, signs, waiting = cells(stack_block(2)), cells(stack_block(2)), 0
    for first in range(0, n, WIDTH):
        count = min(WIDTH, n - first)
        for lane in range(WIDTH):
            cells(seeds)[lane] = _seed(points, first + min(lane, count - 1), _CHOICE)
        _generate(seeds[0], states)
        for lane in range(count):
            choice = _shuffle(after(cells(states), lane), 1)[0]
            if choice < p_add or 1 - choice < p_subtract:
                rows[waiting], signs[waiting] = first + lane, 1 if choice < p_add else -1
                waiting += 1
        while waiting >= WIDTH or (waiting and first + count == n):
            taken = min(waiting, WIDTH)
            waiting -= taken
            _add_errors(
                points, after(rows, waiting), after(signs, waiting), taken, seeds, states, observed
            )
