"""f1 to f5: the separable functions."""

import math

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.lanes import Lanes, broadcast, fma, minimum, where
from bbselect.jit.memory import Block, Table
from bbselect.problems.bbob.transforms import oscillate, ripples, skew, squares, weighted_squares
from bbselect.problems.box import UPPER
from bbselect.problems.instances import Instance


@inline
def sphere(x: Block, spare: Block, table: Table, d: int) -> Lanes:
    return squares(x, 0, d)


def ellipsoid_table(instance: Instance) -> list[Floats]:
    return [instance.powers(1e6)]


@inline
def ellipsoid(x: Block, spare: Block, table: Table, d: int) -> Lanes:
    oscillate(x, d)
    return weighted_squares(x, table, d)


def rastrigin_table(instance: Instance) -> list[Floats]:
    return [instance.powers(math.sqrt(10))]


@inline
def rastrigin(x: Block, spare: Block, table: Table, d: int) -> Lanes:
    oscillate(x, d)
    skew(x, 0.2, d)
    for i in range(d):
        x[i] *= table[i]
    return ripples(x, d) + squares(x, 0, d)


def bueche_rastrigin_table(instance: Instance) -> list[Floats]:
    """The scales of negative and of positive coordinates."""
    scales = instance.powers(math.sqrt(10))
    return [scales, scales * np.resize([10, 1], instance.dimension)]


@inline
def bueche_rastrigin(x: Block, spare: Block, table: Table, d: int) -> Lanes:
    oscillate(x, d)
    for i in range(d):
        x[i] *= where(x[i] > 0.0, table[d + i], table[i])
    return ripples(x, d) + squares(x, 0, d)


def linear_slope_table(instance: Instance) -> list[Floats]:
    return [np.sign(instance.optimum), instance.powers(10)]


@inline
def linear_slope(x: Block, spare: Block, table: Table, d: int) -> Lanes:
    total = broadcast(0.0)
    for i in range(d):
        sign, slope = table[i], table[d + i]
        total += UPPER * slope - slope * minimum(fma(sign, x[i], UPPER), UPPER)
    return total
