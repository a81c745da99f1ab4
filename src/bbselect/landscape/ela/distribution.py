"""ela_distr: skewness, kurtosis and number of peaks of the values (Mersmann et al. 2011)."""

import math

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import lean_kernel, routine
from bbselect.landscape.ela.design import Design, Samples
from bbselect.landscape.ela.feature_values import CONSTANT_Y, FeatureValues

NAMES = ("ela_distr.skewness", "ela_distr.kurtosis", "ela_distr.number_of_peaks")

_NODES = 512
_MARGIN = 3.0  # bandwidths by which the grid extends beyond the values
_LEAST_MODE_MASS = 0.1

# Lengths are in bandwidths. Beyond _REACH a Gaussian is exactly zero in floating point.
_REACH = 38.7
_GROUP_WIDTH = 0.5
_TERMS = 32  # a multiple of 4; the series then keeps 8 digits even at _REACH
_NEAR_UNDERFLOW = 1e-300


def compute(design: Design, samples: Samples, table: FeatureValues) -> None:
    n, y = design.size, samples.standard
    table.rule_out(NAMES, CONSTANT_Y, where=y.sd == 0)
    squares = y.scores * y.scores
    table.put("ela_distr.skewness", np.vecdot(squares, y.scores) / n)
    table.put("ela_distr.kurtosis", np.vecdot(squares, squares) / n - 3)

    bandwidths = y.sd * n**-0.2  # Scott's rule
    peaks = np.full(len(bandwidths), np.nan)
    for row in np.flatnonzero(bandwidths > 0):
        density, spacing = kernel_density(samples.ascending[row], bandwidths[row])
        peaks[row] = _count_peaks(density, spacing)
    table.put("ela_distr.number_of_peaks", peaks)


def kernel_density(ascending: Floats, bandwidth: float) -> tuple[Floats, float]:
    """Return the Gaussian density estimate on an even grid, and the grid's spacing."""
    positions = (ascending - ascending[0]) / bandwidth + _MARGIN
    step = (positions[-1] + _MARGIN) / (_NODES - 1)
    density = np.zeros(_NODES)
    height = 1 / (math.sqrt(2 * math.pi) * bandwidth)
    _add_gaussians(positions, step, height, density, np.empty(_TERMS), np.empty((2, _NODES)))
    return density, step * bandwidth


@lean_kernel
def _add_gaussians(
    positions: Floats, step: float, height: float, density: Floats, series: Floats, work: Floats
) -> None:
    """Do a fast Gauss transform with a small relative error, since even deep valleys count.

    For values at offsets t from a centre, and a node at offset u,
    Σ exp(-(u - t)²/2) = exp(-u²/2) Σₖ uᵏ Σ exp(-t²/2) tᵏ/k!.
    """
    n = len(positions)
    start = 0
    while start < n:
        stop = start + 1
        while stop < n and positions[stop] - positions[start] <= _GROUP_WIDTH:
            stop += 1
        centre = (positions[start] + positions[stop - 1]) / 2
        _expand(positions[start:stop], centre, series)
        first = max(0, int((centre - _REACH) / step))
        last = min(_NODES, int((centre + _REACH) / step) + 1)
        _add_series(series, first * step - centre, step, density[first:last], work[0], work[1])
        start = stop

    # A valley of two exact zeros is no minimum to pflacco, so underflow as SciPy does.
    nearest = 0
    for node in range(_NODES):
        while nearest < n and positions[nearest] < node * step - _REACH:
            nearest += 1
        if density[node] * min(1.0, height / n) > _NEAR_UNDERFLOW:
            density[node] *= height / n
            continue
        density[node] = 0.0
        for i in range(nearest, n):
            u = positions[i] - node * step
            if u > _REACH:
                break
            density[node] += math.exp(-u * u / 2) * height * (1 / n)


@routine
def _expand(positions: Floats, centre: float, series: Floats) -> None:
    for k in range(_TERMS):
        series[k] = 0.0
    for i in range(len(positions)):
        t = positions[i] - centre
        square = t * t
        power = math.exp(-square / 2)
        for k in range(0, _TERMS, 4):
            series[k] += power
            series[k + 1] += power * t
            series[k + 2] += power * square
            series[k + 3] += power * square * t
            power *= square * square
    factorial = 1.0
    for k in range(1, _TERMS):
        factorial *= k
        series[k] /= factorial


@routine
def _add_series(
    series: Floats, first: float, step: float, density: Floats, offsets: Floats, sums: Floats
) -> None:
    for j in range(len(density)):
        offsets[j] = first + j * step
        sums[j] = 0.0
    for k in range(_TERMS - 4, -1, -4):
        a, b, c, d = series[k], series[k + 1], series[k + 2], series[k + 3]
        for j in range(len(density)):
            u = offsets[j]
            sums[j] = (((sums[j] * u + d) * u + c) * u + b) * u + a
    for j in range(len(density)):
        density[j] += sums[j] * math.exp(-offsets[j] * offsets[j] / 2)


@lean_kernel
def _count_peaks(density: Floats, spacing: float) -> int:
    """Count as pflacco does: a mode's "mass" is its mean height plus (not times) its width."""
    peaks = 0
    start = 0
    for stop in range(1, _NODES + 1):
        is_valley = stop < _NODES - 2 and density[stop - 1] > density[stop] < density[stop + 1]
        if is_valley or stop == _NODES:
            width = stop - 1 - start
            total = 0.0
            for node in range(start, stop - 1):
                total += density[node]
            peaks += width > 0 and total / width + width * spacing > _LEAST_MODE_MASS
            start = stop
    return peaks
