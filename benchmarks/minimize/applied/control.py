"""Dynamic systems that are tuned for their response."""

import math

import numpy as np
from numba import njit

import bbselect as bb
from bbselect.arrays import Floats

_FORCING = np.linspace(0.5, 1.5, 200)  # in units of the structure's own frequency


@njit(cache=True)
def tuned_mass_damper(x: Floats) -> float:
    """The largest amplification of a structure that carries an absorber of 5% of its mass."""
    tuning, damping, worst = x[0], x[1], 0.0
    for frequency in _FORCING:
        coupling = complex(tuning**2, 2 * damping * tuning * frequency)
        absorber = coupling - frequency**2
        determinant = (1 - frequency**2) * absorber - 0.05 * frequency**2 * coupling
        worst = max(worst, abs(absorber) / abs(determinant))
    return worst


@njit(cache=True)
def pid_controller(x: Floats) -> float:
    """The time-weighted absolute error after a step, for three gains and a filter's time constant.

    The plant has lags of 4 s and 1.5 s and a dead time of 1 s, and its valve saturates.
    """
    proportional, integral, derivative, filter_time = x[0], x[1], x[2], x[3]
    step, delay = 0.05, 20
    valve = np.zeros(800 + delay)
    inner = output = filtered = accumulated = cost = 0.0
    for tick in range(800):
        error = 1 - output
        slope = (output - filtered) / filter_time
        filtered += step * slope
        accumulated += step * error
        demand = proportional * error + integral * accumulated - derivative * slope
        valve[tick + delay] = min(max(demand, 0.0), 2.5)
        output += step * (inner - output) / 1.5
        inner += step * (valve[tick] - inner) / 4
        cost += step * (tick * step) * abs(error)
    return cost


_FREQUENCIES = math.pi * np.concatenate([np.linspace(0, 0.3, 30), np.linspace(0.4, 1, 50)])
_DELAYS, _WANTED_GAIN = np.exp(-1j * _FREQUENCIES), np.repeat([1.0, 0.0], [30, 50])


@njit(cache=True)
def low_pass_filter(x: Floats) -> float:
    """The squared error of an IIR filter: a gain, then the zeros and poles of three biquads."""
    error = 0.0
    for index, z in enumerate(_DELAYS):
        power = x[0] ** 2
        for section in range(1, len(x), 4):
            above = 1 + z * (x[section] + z * x[section + 1])
            radius, angle = x[section + 2], x[section + 3]
            below = 1 + z * radius * (z * radius - 2 * math.cos(angle))
            power *= (above.real**2 + above.imag**2) / (below.real**2 + below.imag**2)
        error += (math.sqrt(power) - _WANTED_GAIN[index]) ** 2
    return error


PROBLEMS = [
    bb.Problem(tuned_mass_damper, [0.5, 0.01], [2, 0.6]),
    bb.Problem(pid_controller, [0, 0, 0, 0.05], [20, 5, 20, 2]),
    bb.Problem(low_pass_filter, [0] + [-2, -1, 0, 0] * 3, [1] + [2, 1, 0.99, math.pi] * 3),
]
