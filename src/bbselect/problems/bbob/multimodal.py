"""f15 to f19: the multimodal functions with adequate global structure."""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.elementary import exp2, haversine, log2
from bbselect.jit.lanes import Lanes, broadcast, fma, sqrt
from bbselect.jit.memory import Block, Table, after
from bbselect.problems.bbob.transforms import multiply, oscillate, ripples, skew, squares, valley
from bbselect.problems.instances import Instance

_HALF_OF_THE_WAVES = 6


def rotated_rastrigin_table(instance: Instance) -> list[Floats]:
    return [instance.R, instance.conditioned(10)]


@inline
def rotated_rastrigin(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    oscillate(z, d)
    skew(z, 0.2, d)
    multiply(after(table, d * d), z, x, d)
    return ripples(x, d) + squares(x, 0, d)


def weierstrass_table(instance: Instance) -> list[Floats]:
    return [instance.R, instance.conditioned(1 / 100)]


@inline
def _waves(turns: Lanes) -> Lanes:
    """Σ haversine(3^k turns) / 2^k over half of the waves, by the triple-angle formula."""
    wave = total = haversine(turns)
    height = 1.0
    for _ in range(1, _HALF_OF_THE_WAVES):
        factor = fma(wave, -4.0, 3.0)
        wave *= factor * factor
        height /= 2
        total = fma(height, wave, total)
    return total


@inline
def weierstrass(x: Block, z: Block, table: Table, d: int) -> Lanes:
    """Each cos(2π 3^k (z + 1/2)), less its share of f0, is 2 haversine(3^k z)."""
    multiply(table, x, z, d)
    oscillate(z, d)
    multiply(after(table, d * d), z, x, d)
    total = broadcast(0.0)
    for i in range(d):
        # Tripling amplifies rounding errors, so it starts afresh half way.
        fine = _waves(3.0**_HALF_OF_THE_WAVES * x[i])
        total += fma(0.5**_HALF_OF_THE_WAVES, fine, _waves(x[i]))
    mean = total * (2 / d)
    return 10.0 * mean * mean * mean


def schaffers_table(instance: Instance) -> list[Floats]:
    return [instance.R, instance.stretched({17: 10, 18: 1000}[instance.function])]


@inline
def schaffers(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    skew(z, 0.5, d)
    multiply(after(table, d * d), z, x, d)
    total = broadcast(0.0)
    for i in range(d - 1):
        square = fma(x[i], x[i], x[i + 1] * x[i + 1])
        ripple = haversine(50 / math.pi * exp2(0.1 * log2(square)))
        total = fma(sqrt(sqrt(square)), 1.0 + ripple, total)
    mean = total * (1 / (d - 1))
    return mean * mean


@inline
def griewank_rosenbrock(x: Block, z: Block, table: Table, d: int) -> Lanes:
    """Its table is the rotated Rosenbrock function's."""
    multiply(table, x, z, d)
    total = broadcast(0.0)
    for i in range(d - 1):
        height = valley(z[i], z[i + 1])
        cosine = fma(haversine(height * (1 / math.tau)), -2.0, 1.0)
        total += height * (1 / 4000) - cosine
    return 10.0 + 10.0 * total / (d - 1)
