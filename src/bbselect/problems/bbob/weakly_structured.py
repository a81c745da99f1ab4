"""f20 to f24: the multimodal functions with weak global structure."""

import math

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.elementary import exp2, log2, sine
from bbselect.jit.lanes import Lanes, absolute, broadcast, fma, maximum, minimum, rint, sqrt
from bbselect.jit.memory import Block, Table, after
from bbselect.problems.bbob.transforms import multiply, oscillate, ripples, squares
from bbselect.problems.instances import LUNACEK_OPTIMUM, SCHWEFEL_OPTIMUM, Instance, uniform

_SCHWEFEL_DEPTH = 418.9828872724339
_HIGHEST_PEAK = 10.0
_KATSUURA_DIGITS = 32


def schwefel_table(instance: Instance) -> list[Floats]:
    """What each coordinate of z takes from the same coordinate of x, and from the one before."""
    signs, scales = np.sign(instance.optimum), 200 * instance.powers(math.sqrt(10))
    return [scales * signs, scales * np.append(0, signs[:-1]) / 4]


@inline
def schwefel(x: Block, spare: Block, table: Table, d: int) -> Lanes:
    penalty = total = previous = broadcast(0.0)
    for i in range(d):
        z = fma(table[i], x[i], table[d + i] * previous) + 100 * SCHWEFEL_OPTIMUM
        previous = x[i]
        excess = maximum(absolute(z) - 500.0, 0.0)
        penalty = fma(excess, excess, penalty)
        total = fma(z, sine(sqrt(absolute(z)) * (1 / math.tau)), total)
    return 0.01 * (penalty + _SCHWEFEL_DEPTH - total * (1 / d))


def gallagher_table(instance: Instance) -> list[Floats]:
    """The rotation, then a row for each peak: its depth, d scales and d offsets.

    At the rotated point z, a peak is 10 / 2^(depth + Σ (scale z + offset)²) high.
    """
    d, seed, peaks, rotation = instance.dimension, instance.seed, instance.peaks(), instance.Q
    lesser = len(peaks) - 1
    heights = [_HIGHEST_PEAK, *(1.1 + 8 * np.arange(lesser) / (lesser - 1))]
    conditions = [math.sqrt(1000) if instance.function == 21 else 1000.0]
    conditions += [math.pow(1000, rank / (lesser - 1)) for rank in _permutation(lesser, seed)]
    exponents = (instance.ramp - 0.5) / 2
    scales = np.array(
        [
            [math.pow(condition, power) for power in exponents[_permutation(d, seed + 1000 * peak)]]
            for peak, condition in enumerate(conditions)
        ]
    ) / math.sqrt(2 * d * math.log(2))
    centres = ((peaks - peaks[0])[:, None, :] * rotation).sum(axis=2)
    depths = [math.log2(_HIGHEST_PEAK / height) for height in heights]
    return [rotation, np.column_stack([depths, scales, -scales * centres])]


def _permutation(size: int, seed: int) -> list[int]:
    return uniform(size, seed).argsort().tolist()


@inline
def _descend(depth: Lanes, peak: Table, z: Block, i: int, d: int) -> Lanes:
    distance = fma(peak[1 + i], z[i], peak[1 + d + i])
    return fma(distance, distance, depth)


@inline
def gallagher(x: Block, z: Block, table: Table, d: int, peaks: int) -> Lanes:
    multiply(table, x, z, d)
    highest, row = after(table, d * d), 1 + 2 * d
    least = broadcast(0.0)
    for i in range(d):
        least = _descend(least, highest, z, i, d)
    # The 100 or 20 lesser peaks go four at a time, which keeps the processor's units busy.
    for peak in range(1, peaks, 4):
        a, b = after(highest, peak * row), after(highest, (peak + 1) * row)
        c, e = after(a, 2 * row), after(b, 2 * row)
        depths = broadcast(a[0]), broadcast(b[0]), broadcast(c[0]), broadcast(e[0])
        for i in range(d):
            depths = (
                _descend(depths[0], a, z, i, d),
                _descend(depths[1], b, z, i, d),
                _descend(depths[2], c, z, i, d),
                _descend(depths[3], e, z, i, d),
            )
        nearest = minimum(minimum(depths[0], depths[1]), minimum(depths[2], depths[3]))
        least = minimum(nearest, least)
    x[0] = _HIGHEST_PEAK - _HIGHEST_PEAK * exp2(0.0 - least)
    oscillate(x, 1)
    return x[0] * x[0]


def katsuura_table(instance: Instance) -> list[Floats]:
    return [instance.conditioned(100), np.array([10 / math.pow(instance.dimension, 1.2)])]


@inline
def _off_grid(z: Lanes, scale: float) -> Lanes:
    """The distance to the nearest multiple of 1 / scale."""
    return absolute(fma(rint(z * scale), -1 / scale, z))


@inline
def katsuura(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    product = broadcast(1.0)
    for i in range(d):
        odd = even = broadcast(0.0)
        scale = 1.0
        for _ in range(_KATSUURA_DIGITS // 2):
            odd += _off_grid(z[i], 2 * scale)
            scale *= 4
            even += _off_grid(z[i], scale)
        product *= fma(i + 1, odd + even, 1.0)
    return (exp2(table[d * d] * log2(product)) - 1.0) * (10 / (d * d))


def lunacek_table(instance: Instance) -> list[Floats]:
    """The matrix, the second funnel's centre, and its steepness."""
    signs = np.sign(instance.optimum)
    s = 1 - 0.5 / (math.sqrt(instance.dimension + 20) - 4.1)
    mu_1 = -math.sqrt((LUNACEK_OPTIMUM**2 - 1) / s)
    centre = signs * (mu_1 - LUNACEK_OPTIMUM) / 2
    return [instance.conditioned(100) * 2 * signs, centre, np.array([4 * s])]


@inline
def lunacek(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    first_funnel = 4.0 * squares(x, 0, d)
    centre = after(table, d * d)
    for i in range(d):
        x[i] -= centre[i]
    second_funnel = fma(centre[d], squares(x, 0, d), d)
    return minimum(first_funnel, second_funnel) + ripples(z, d)
