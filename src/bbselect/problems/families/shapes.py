"""Textbook landscapes in any dimension. Each has its least value, 0, at z = 0."""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import routine

BOWL, VALLEY, KINKED, PYRAMID, POWERS, RING, EGGS, CRATER, WAVES, DECEPTIVE, RIPPLED = range(11)
UNIMODAL = (BOWL, BOWL, VALLEY, VALLEY, KINKED, PYRAMID, POWERS, RING)
MULTIMODAL = (EGGS, EGGS, CRATER, WAVES, DECEPTIVE, DECEPTIVE, RIPPLED)


@routine
def shape_value(shape: int, z: Floats, frequency: float) -> float:
    """`frequency` is the number of local minima on a unit of length, where there are any."""
    n, squares, total = len(z), 0.0, 0.0
    for zi in z:
        squares += zi * zi
    if shape == BOWL:
        return squares
    if shape == RING:  # a curved groove that falls slowly
        shifted = squares - 2.0 * z[0]
        return math.sqrt(abs(shifted)) + 0.2 * squares
    for i in range(n):
        zi, turn = z[i], math.tau * frequency * z[i]
        if shape == VALLEY:
            after = z[i + 1] if i + 1 < n else 0.5 * zi * (0.5 * zi + 2.0) * 2.0
            total += 100.0 * (0.5 * zi * (0.5 * zi + 2.0) - 0.5 * after) ** 2 + 0.25 * zi * zi
        elif shape == KINKED:
            total += abs(zi)
        elif shape == PYRAMID:
            total = max(total, abs(zi))
        elif shape == POWERS:
            total += zi * zi * (zi * zi if i % 2 else 0.01 + zi * zi)
        elif shape in (EGGS, CRATER):
            total += math.sin(0.5 * turn) ** 2
        elif shape == WAVES:
            total += math.sin(0.5 * turn / math.sqrt(i + 1.0)) ** 2
        elif shape == DECEPTIVE:  # the second best minima lie far from the best one
            swing = math.sin(0.5 * turn) ** 2
            total += (
                2.0 * swing
                + math.sin(0.0618 * turn + 0.3 * math.sin(0.21 * turn)) ** 2
                + 0.01 * abs(zi)
            )
        else:
            length = math.sqrt(zi * zi + z[(i + 1) % n] ** 2)
            total += math.sqrt(length) * (1.0 + math.sin(20.0 * frequency * length**0.2) ** 2)
    if shape == EGGS:
        return squares + 20.0 * total / frequency**2
    if shape == CRATER:
        return -20.0 * math.expm1(-0.6 * math.sqrt(squares / n)) - math.e * math.expm1(
            -2 * total / n
        )
    if shape == WAVES:
        return squares / 10.0 - math.expm1(-2.0 * total)
    return total
