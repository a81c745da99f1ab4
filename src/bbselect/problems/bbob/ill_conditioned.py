"""f10 to f14: the unimodal functions with high conditioning."""

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.elementary import exp2, log2
from bbselect.jit.lanes import Lanes, fma, sqrt
from bbselect.jit.memory import Block, Table, after
from bbselect.problems.bbob.separable import ellipsoid
from bbselect.problems.bbob.transforms import multiply, skew, squares
from bbselect.problems.instances import Instance


def rotated_ellipsoid_table(instance: Instance) -> list[Floats]:
    return [instance.R, instance.powers(1e6)]


def discus_table(instance: Instance) -> list[Floats]:
    """The discus is a rotated ellipsoid with other weights."""
    return [instance.R, np.array([1e6]), np.ones(instance.dimension - 1)]


@inline
def rotated_ellipsoid(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    return ellipsoid(z, x, after(table, d * d), d)


def rotation_table(instance: Instance) -> list[Floats]:
    return [instance.R]


@inline
def bent_cigar(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    skew(z, 0.5, d)
    multiply(table, z, x, d)
    return fma(1e6, squares(x, 1, d), x[0] * x[0])


@inline
def different_powers(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    # The first and the last exponent are 2 and 6, which need no logarithm.
    cube = z[d - 1] * z[d - 1] * z[d - 1]
    total = fma(cube, cube, z[0] * z[0])
    for i in range(1, d - 1):
        total += exp2((2 + 4 * i / (d - 1)) * log2(z[i]))
    return sqrt(total)


def sharp_ridge_table(instance: Instance) -> list[Floats]:
    return [instance.conditioned(10)]


@inline
def sharp_ridge(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    return fma(100.0, sqrt(squares(z, 1, d)), z[0] * z[0])
