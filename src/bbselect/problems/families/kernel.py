"""The compiled evaluation of all families."""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, kernel, routine
from bbselect.problems.families.shapes import shape_value

SUM, FUNNELS, CONSTRAINED, FIT, PAIRS = range(5)
LINEAR, QUADRATIC, CLIFF = range(3)  # the variants of a penalty
DECAYS, PEAKS, TONES, NEURONS, DYNAMICS = range(5)  # those of a fit
LENNARD_JONES, MORSE, COULOMB = range(3)  # and of a pair potential
SHAPE, SIZE, WEIGHT, BIAS, FREQUENCY = range(5)  # the columns of `parts`
WARP, GRID, PUSH, FAILING = range(4)  # the rows of `axes`


class Flaws(NamedTuple):
    """What a simulator does to a clean value. At 0, each does nothing."""

    power: float  # the value is raised to 1 + this
    noise: float  # relative to the value, and fixed for each point
    quantum: float  # the value is rounded down to a multiple of this
    relative_quantum: float  # or of this share of itself
    failing_beyond: float  # points fail that lie farther than this along the direction FAILING


class Landscape(NamedTuple):
    structure: int
    variant: int
    strength: float  # of a penalty, or the extent of a cluster
    optimum: Floats  # (d,)
    axes: Floats  # (4, d) how each coordinate is warped, rounded and pushed against its bound
    parts: Floats  # (k, 5)
    centres: Floats  # (k, d) relative to the optimum
    matrices: Floats  # (k, d, d) the first SIZE rows map a point to a part's own coordinates
    table: Floats  # the constraints (m, 2d + 1), or the times and observations of a fit (2, m)
    flaws: Flaws


@kernel
def evaluate(landscape: Landscape, points: Floats, values: Floats) -> None:
    u, z = np.empty(points.shape[1]), np.empty(points.shape[1])
    for row in range(len(points)):
        values[row] = _value(landscape, points[row], u, z)


@routine
def _value(landscape: Landscape, x: Floats, u: Floats, z: Floats) -> float:
    axes, flaws, along, value, phase = landscape.axes, landscape.flaws, 0.0, 0.0, 0.0
    for j in range(len(x)):
        u[j] = x[j] - landscape.optimum[j]
        along += axes[FAILING, j] * u[j]
        phase += (1.37 + j) * x[j]
        if axes[GRID, j]:
            u[j] = axes[GRID, j] * np.rint(u[j] / axes[GRID, j])
        if axes[WARP, j]:  # as when a rate that spans decades is searched on a linear scale
            u[j] = math.expm1(axes[WARP, j] * u[j]) / axes[WARP, j]
        value += axes[PUSH, j] * abs(u[j])
    if 0.0 < flaws.failing_beyond < along:
        return math.nan
    if landscape.structure == FIT:
        value += _misfit(landscape, u, z)
    elif landscape.structure == PAIRS:
        return _energy(landscape, x)
    else:
        value += _parts(landscape, u, z)
    if landscape.structure == CONSTRAINED:
        value += _penalty(landscape, u)
    if flaws.power and value > 0.0:
        value = value ** (1.0 + flaws.power)
    if flaws.noise:
        value *= math.exp(flaws.noise * math.sin(1e13 * phase % 1e3))
    if flaws.relative_quantum and value > 0.0:
        step = flaws.relative_quantum
        value = math.exp(step * np.ceil(math.log(value) / step))
    return flaws.quantum * np.floor(value / flaws.quantum) if flaws.quantum else value


@routine
def _parts(landscape: Landscape, u: Floats, z: Floats) -> float:
    total, least = 0.0, math.inf
    for k in range(len(landscape.parts)):
        part, size = landscape.parts[k], int(landscape.parts[k, SIZE])
        for i in range(size):
            z[i] = 0.0
            for j in range(len(u)):
                z[i] += landscape.matrices[k, i, j] * (u[j] - landscape.centres[k, j])
        value = part[BIAS] + part[WEIGHT] * shape_value(int(part[SHAPE]), z[:size], part[FREQUENCY])
        total, least = total + value, min(least, value)
    return least if landscape.structure == FUNNELS else total


@routine
def _penalty(landscape: Landscape, u: Floats) -> float:
    """Convex constraints that are all active at the optimum, and the slopes that press on them."""
    d, total, violation = len(u), 0.0, 0.0
    for constraint in landscape.table:
        slope = bend = 0.0
        for j in range(d):
            slope += constraint[j] * u[j]
            bend += constraint[d + j] * u[j] * u[j]
        excess, multiplier = max(slope + bend, 0.0), constraint[2 * d]
        total -= multiplier * slope
        violation += multiplier * (excess * excess if landscape.variant == QUADRATIC else excess)
    jump = landscape.variant == CLIFF and violation > 0.0
    return total + landscape.strength * (violation + jump)


@routine
def _misfit(landscape: Landscape, u: Floats, parameters: Floats) -> float:
    """The sum of squared residuals. The true parameters are the optimum's coordinates."""
    for j in range(len(u)):
        parameters[j] = landscape.optimum[j] + u[j]
    times, total, level, rate = landscape.table[0], 0.0, 0.5, 0.0
    for i in range(len(times)):
        level, rate = _model(landscape.variant, parameters, times, i, level, rate)
        total += (level - landscape.table[1, i]) ** 2
    return total


@kernel
def observations(variant: int, parameters: Floats, times: Floats) -> Floats:
    levels, level, rate = np.empty(len(times)), 0.5, 0.0
    for i in range(len(times)):
        level, rate = _model(variant, parameters, times, i, level, rate)
        levels[i] = level
    return levels


@routine
def _model(
    variant: int, p: Floats, times: Floats, i: int, level: float, rate: float
) -> tuple[float, float]:
    """A sum of terms with up to three parameters each. `DYNAMICS` lets it drive an oscillator."""
    t, total, d = times[i], 0.0, len(p)
    for first in range(0, d, 3):
        a = p[first]
        b, c = p[first + 1] if first + 1 < d else 1.0, p[first + 2] if first + 2 < d else 0.0
        if variant == DECAYS:
            total += a * math.exp(-math.exp(0.5 * b + 1.0) * t) + c * t ** (first // 3)
        elif variant == PEAKS:
            total += a * math.exp(-(((t - 0.5 - 0.1 * b) * (8.0 + c)) ** 2))
        elif variant == TONES:
            total += (0.3 * a + 2.0) * math.sin(3.0 * (b + 6.0) * t + 0.6 * c)
        elif variant == NEURONS:
            total += a * math.tanh(2.0 * b * (t - 0.5) + 0.5 * c)
        else:
            total += (
                a * math.sin((first + 2.0) * t) - (b + 5.5) * 4.0 * level - 0.1 * (c + 5.0) * rate
            )
    if variant != DYNAMICS:
        return total, 0.0
    step = 4.0 / len(times)
    rate += step * total / (1 + (d - 1) // 3)
    return level + step * math.tanh(0.2 * rate) * 5.0, rate


@routine
def _energy(landscape: Landscape, x: Floats) -> float:
    """Particles in a plane or in space. Coordinates that are left over do nothing."""
    axes, total = 3 if len(x) >= 9 else min(2, len(x)), 0.0
    for first in range(0, len(x) - axes + 1, axes):
        for second in range(-axes, first, axes):  # one more particle is fixed at the centre
            squared = 1e-12
            for j in range(axes):
                squared += (x[first + j] - (x[second + j] if second >= 0 else 0.0)) ** 2
            total += _pair(landscape.variant, squared * landscape.strength**2)
    return total


@inline
def _pair(variant: int, squared_distance: float) -> float:
    if variant == LENNARD_JONES:
        sixth = 1.0 / (squared_distance * squared_distance * squared_distance)
        return sixth * (sixth - 2.0)
    distance = math.sqrt(squared_distance)
    if variant == MORSE:
        decay = math.exp(4.0 * (1.0 - distance))
        return decay * (decay - 2.0)
    return 1.0 / distance + 0.05 * squared_distance
