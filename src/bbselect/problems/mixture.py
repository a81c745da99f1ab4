"""The tables of an MA-BBOB problem, and the kernel that evaluates it."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, lean_kernel
from bbselect.jit.elementary import exp2, log2
from bbselect.jit.lanes import WIDTH, Lanes, absolute, broadcast, fma, maximum, minimum
from bbselect.jit.memory import Block, Table, after, as_table, cells, gather, stack_block
from bbselect.problems.bbob.suite import function_table, function_value, penalty_factor
from bbselect.problems.box import UPPER
from bbselect.problems.instances import FUNCTIONS, MAX_DIMENSION, Instance

# The decades that each function spans, from Vermetten et al. (2023), as in ioh.
SCALE_FACTORS = np.array([
    11.0, 17.5, 12.3, 12.6, 11.5, 15.3, 12.1, 15.3, 15.2, 17.4, 13.4, 20.4,
    12.9, 10.4, 12.3, 10.3, 9.8, 10.6, 10.0, 14.7, 10.7, 10.8, 9.0, 12.1,
])  # fmt: skip
LEAST_PRECISION = 1e-12
GREATEST_PRECISION = 1e20
_LOG2_TARGET = math.log2(1e-8)
# The cache holds 100 instances of every function in two dimensions. A 40d table averages 15 kB.
_CACHED_COMPONENTS = 2 * 100 * FUNCTIONS


class Mixture(NamedTuple):
    """A problem with k active components.

    `numbers` holds the optimum (d), each component's exponent (k), and then the components.
    """

    components: Ints  # (k, 2): the BBOB function, and where its component starts in `numbers`
    numbers: Floats
    is_rescaled: bool  # False for one BBOB function with its own values


def mix(weights: Floats, instances: Ints, optimum: Floats) -> Mixture:
    """Gather the tables of the components with a positive weight."""
    active = np.flatnonzero(weights)
    parts = [optimum, 10 * weights[active] / SCALE_FACTORS[active]]
    parts += [_component(i + 1, instances.item(i), len(optimum)) for i in active.tolist()]
    starts = np.cumsum([len(part) for part in parts])[1:-1]
    return Mixture(np.column_stack([active + 1, starts]), np.concatenate(parts), True)


def unmixed(instance: Instance) -> Mixture:
    """Return the tables of a single function, with BBOB's own optimum and values."""
    weights = np.arange(1, FUNCTIONS + 1) == instance.function
    mixture = mix(weights, np.full(FUNCTIONS, instance.number), instance.optimum)
    return mixture._replace(is_rescaled=False)


@lru_cache(_CACHED_COMPONENTS)
def _component(function: int, number: int, dimension: int) -> Floats:
    """Return the optimal value, penalty factor, optimum (d) and function table as one array."""
    instance = Instance(function, number, dimension)
    head = np.array([instance.optimal_value, penalty_factor(instance)])
    return np.concatenate([head, instance.optimum, *function_table(instance)], axis=None)


@inline
def _precision(
    function: int, component: Table, optimum: Table, points: Block, x: Block, spare: Block, d: int
) -> Lanes:
    """Return a component's precision, after its optimum is moved onto the mixture's.

    Adding and then subtracting its optimum and optimal value rounds as ioh does. That makes steps
    of up to 1e-13 near the optimum, which optimizers can see.
    """
    optimal_value, penalty_factor, own_optimum = component[0], component[1], after(component, 2)
    outside = broadcast(0.0)
    for i in range(d):
        moved = points[i] + own_optimum[i] - optimum[i]
        x[i] = moved - own_optimum[i]
        if penalty_factor:
            excess = maximum(absolute(moved) - UPPER, 0.0)
            outside = fma(excess, excess, outside)
    value = function_value(function, x, spare, after(own_optimum, d), d)
    return fma(penalty_factor, outside, value) + optimal_value - optimal_value


@lean_kernel
def evaluate(mixture: Mixture, points: Floats, values: Floats) -> None:
    """Write the values (n,) of the points (n, d). The shapes are not checked."""
    d = points.shape[1]
    # The branches are equal on purpose: in the first two LLVM knows d, and unrolls the loops.
    if d == 2:  # noqa: SIM114
        _evaluate(mixture, points, values, d)
    elif d == 5:
        _evaluate(mixture, points, values, d)
    else:
        _evaluate(mixture, points, values, d)


@inline
def _evaluate(mixture: Mixture, points: Floats, values: Floats, d: int) -> None:
    n, components = len(points), mixture.components
    optimum = as_table(mixture.numbers)
    exponents = after(optimum, d)
    block, precisions = stack_block(MAX_DIMENSION), stack_block(FUNCTIONS)
    x, spare = stack_block(MAX_DIMENSION), stack_block(MAX_DIMENSION)
    for first in range(0, n, WIDTH):
        count = min(WIDTH, n - first)
        rows = after(as_table(points), first * d)
        zero_or_nan = broadcast(0.0)
        for i in range(d):
            block[i] = gather(after(rows, i), d, count)
            zero_or_nan = fma(block[i], 0.0, zero_or_nan)

        for k in range(len(components)):
            component = after(optimum, components[k, 1])
            precisions[k] = _precision(components[k, 0], component, optimum, block, x, spare, d)

        logarithm = broadcast(_LOG2_TARGET)
        for k in range(len(components)):
            # NaN, which a finite point gives only by overflow, counts as the greatest precision.
            precision = maximum(minimum(precisions[k], GREATEST_PRECISION), LEAST_PRECISION)
            logarithm = fma(exponents[k], log2(precision) - _LOG2_TARGET, logarithm)
        x[0] = exp2(logarithm) + zero_or_nan
        if not mixture.is_rescaled:
            x[0] = precisions[0] + optimum[components[0, 1]] + zero_or_nan
        for lane in range(count):
            values[first + lane] = cells(x)[lane]
