"""The transformations and sums that several BBOB functions share."""

import math

from bbselect.jit.decorators import inline
from bbselect.jit.elementary import exp2, haversine, log2, sine, small_exp2
from bbselect.jit.lanes import Lanes, broadcast, fma, sqrt, where
from bbselect.jit.memory import Block, Table, after

# T_osz's amplitude and frequencies, for logarithms to base 2 and angles in turns.
_AMPLITUDE = 0.049 / math.log(2)
_TURNS = math.log(2) / math.tau


@inline
def wobble(x: Lanes, logarithm: Lanes) -> Lanes:
    """log2(T_osz(x) / x), given log2 |x|."""
    positive = x > 0.0
    fast = sine(logarithm * where(positive, 10 * _TURNS, 5.5 * _TURNS))
    slow = sine(logarithm * where(positive, 7.9 * _TURNS, 3.1 * _TURNS))
    return _AMPLITUDE * (fast + slow)


@inline
def oscillate(x: Block, d: int) -> None:
    """T_osz, in place."""
    for i in range(d):
        x[i] *= small_exp2(wobble(x[i], log2(x[i])))


@inline
def skew(x: Block, beta: float, d: int) -> None:
    """T_asy, in place. It leaves the first coordinate as it is."""
    step = beta / (d - 1)
    for i in range(1, d):
        exponent = fma(sqrt(x[i]), step * i, 1.0)
        x[i] = where(x[i] > 0.0, exp2(exponent * log2(x[i])), x[i])


@inline
def multiply(matrix: Table, x: Block, product: Block, d: int) -> None:
    """product = matrix x, for a (d, d) matrix and two different blocks."""
    # Two rows share each load. In odd dimensions the last one is done twice.
    for upper in range(0, d, 2):
        lower = min(upper + 1, d - 1)
        upper_row, lower_row = after(matrix, upper * d), after(matrix, lower * d)
        upper_sum, lower_sum = upper_row[0] * x[0], lower_row[0] * x[0]
        for j in range(1, d):
            upper_sum = fma(upper_row[j], x[j], upper_sum)
            lower_sum = fma(lower_row[j], x[j], lower_sum)
        product[upper], product[lower] = upper_sum, lower_sum


@inline
def squares(x: Block, start: int, stop: int) -> Lanes:
    total = broadcast(0.0)
    for i in range(start, stop):
        total = fma(x[i], x[i], total)
    return total


@inline
def weighted_squares(x: Block, weights: Table, d: int) -> Lanes:
    total = broadcast(0.0)
    for i in range(d):
        total = fma(weights[i] * x[i], x[i], total)
    return total


@inline
def ripples(z: Block, d: int) -> Lanes:
    """Rastrigin's 10 (d - Σ cos 2πz), which cancels near the optimum just as ioh's does."""
    total = broadcast(0.0)
    for i in range(d):
        total += fma(haversine(z[i]), -2.0, 1.0)
    return 10.0 * (d - total)


@inline
def valley(u: Lanes, following: Lanes) -> Lanes:
    """Rosenbrock's term for two neighbouring coordinates, each less its optimal value of 1."""
    across = fma(u, u + 2.0, 0.0 - following)
    return fma(100.0 * across, across, u * u)
