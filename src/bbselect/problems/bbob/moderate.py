"""f6 to f9: the functions with low or moderate conditioning."""

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.elementary import exp2, log2
from bbselect.jit.lanes import Lanes, absolute, broadcast, floor, maximum, where
from bbselect.jit.memory import Block, Table, after
from bbselect.problems.bbob.transforms import multiply, squares, valley, wobble
from bbselect.problems.instances import Instance


def attractive_sector_table(instance: Instance) -> list[Floats]:
    """A matrix whose rows are signed so that the steep side is the positive one."""
    return [np.sign(instance.optimum)[:, None] * instance.conditioned(10)]


@inline
def attractive_sector(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    for i in range(d):
        z[i] = maximum(100.0 * z[i], z[i])
    total = squares(z, 0, d)
    logarithm = log2(total)
    return exp2(0.9 * (logarithm + wobble(total, logarithm)))


def step_ellipsoid_table(instance: Instance) -> list[Floats]:
    return [instance.stretched(10), instance.powers(10)[:, None] * instance.R]


@inline
def step_ellipsoid(x: Block, z: Block, table: Table, d: int) -> Lanes:
    """As in ioh, and unlike in COCO, the plateau around the optimum is flat."""
    multiply(table, x, z, d)
    for i in range(d):
        tenths = 0.1 * floor(10.0 * z[i] + 0.5)
        z[i] = where(absolute(z[i]) > 0.5, floor(z[i] + 0.5), tenths)
    multiply(after(table, d * d), z, x, d)
    return 0.1 * squares(x, 0, d)


@inline
def rosenbrock(x: Block, spare: Block, table: Table, d: int) -> Lanes:
    """BBOB's factor max(1, √d / 8) is 1 up to 64 dimensions."""
    total = broadcast(0.0)
    for i in range(d - 1):
        total += valley(x[i], x[i + 1])
    return total


def rotated_rosenbrock_table(instance: Instance) -> list[Floats]:
    return [instance.Q]


@inline
def rotated_rosenbrock(x: Block, z: Block, table: Table, d: int) -> Lanes:
    multiply(table, x, z, d)
    return rosenbrock(z, x, table, d)
