"""Models that are fitted to measurements, which are simulated from known parameters plus noise."""

import math

import numpy as np
from numba import njit

import bbselect as bb
from bbselect.arrays import Floats


def _noise(seed: int, *shape: int) -> Floats:
    return np.random.default_rng(seed).standard_normal(shape)


@njit(cache=True)
def _log_populations(x: Floats) -> Floats:
    """Integrate Lotka and Volterra's equations for 20 years, by leapfrog steps in logarithms."""
    birth, predation, death, conversion = x[0], x[1], x[2], x[3]
    prey, predators, step = math.log(x[4]), math.log(x[5]), 0.1
    counts = np.empty((20, 2))
    for year in range(20):
        counts[year, 0], counts[year, 1] = prey, predators
        for _ in range(10):
            prey += step / 2 * (birth - predation * math.exp(min(predators, 10.0)))
            predators += step * (conversion * math.exp(min(prey, 10.0)) - death)
            prey += step / 2 * (birth - predation * math.exp(min(predators, 10.0)))
    return counts


_CENSUS = _log_populations(np.array([0.6, 0.03, 0.85, 0.022, 32, 6])) + 0.15 * _noise(1, 20, 2)


@njit(cache=True)
def predator_prey(x: Floats) -> float:
    """Fit four yearly rates and the two initial populations to a census."""
    return np.sum((_log_populations(x) - _CENSUS) ** 2)


@njit(cache=True)
def _daily_cases(x: Floats) -> Floats:
    """Simulate an SEIR epidemic in a town of 100,000, with a lockdown from some day on."""
    transmission, latent_days, infectious_days, exposed = x[0], x[1], x[2], x[3]
    lockdown_day, reduction = x[4], x[5]
    susceptible, infectious, step = 1e5 - exposed, 0.0, 0.5
    cases = np.zeros(80)
    for tick in range(160):
        lockdown = min(max(tick * step - lockdown_day, 0.0), 1.0)
        infected = step * transmission * (1 - reduction * lockdown) * susceptible * infectious / 1e5
        onsets = step * exposed / latent_days
        susceptible -= infected
        exposed += infected - onsets
        infectious += onsets - step * infectious / infectious_days
        cases[tick // 2] += onsets
    return cases


_CASES = np.random.default_rng(2).poisson(_daily_cases(np.array([0.55, 3.5, 5.5, 25, 31, 0.72])))


@njit(cache=True)
def epidemic(x: Floats) -> float:
    """The Poisson deviance of reported cases."""
    expected = _daily_cases(x) + 1e-6
    return 2 * np.sum(_CASES * np.log(np.maximum(_CASES, 1) / expected) - _CASES + expected)


_SAMPLING_HOURS = np.array([0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 18, 24, 36, 48])


@njit(cache=True)
def _concentrations(x: Floats) -> Floats:
    """The plasma level in mg/L after a 500 mg tablet, in the model with two compartments."""
    absorption, clearance, central, flow, peripheral = x[0], x[1], x[2], x[3], x[4]
    k10, k12, k21 = clearance / central, flow / central, flow / peripheral
    total = k10 + k12 + k21
    gap = math.sqrt(total**2 - 4 * k10 * k21)
    rates = ((total + gap) / 2, (total - gap) / 2, absorption)
    level = np.zeros(len(_SAMPLING_HOURS))
    for i in range(3):
        apart = (rates[(i + 1) % 3] - rates[i]) * (rates[(i + 2) % 3] - rates[i])
        level += (k21 - rates[i]) / (apart or 1e-12) * np.exp(-rates[i] * _SAMPLING_HOURS)
    return 500 * absorption / central * level


_PLASMA = _concentrations(np.array([1.4, 6.5, 28, 9, 70])) * np.exp(0.08 * _noise(3, 15))


@njit(cache=True)
def pharmacokinetics(x: Floats) -> float:
    """Fit the absorption rate, two flows and two volumes by relative errors."""
    return np.sum((_concentrations(x) / _PLASMA - 1) ** 2)


_THERMAL_VOLTAGE = 0.02569  # at 25 °C
_JUNCTION_VOLTS = np.linspace(0, 0.6, 30)


@njit(cache=True)
def _cell_current(x: Floats, junction_volts: Floats) -> Floats:
    photocurrent, saturation, ideality, shunt = x[0], x[1], x[2], x[3]
    diode = saturation * np.expm1(junction_volts / (ideality * _THERMAL_VOLTAGE))
    return photocurrent - diode - junction_volts / shunt


_TRUE_AMPS = _cell_current(np.array([0.82, 2.4e-7, 1.52, 47]), _JUNCTION_VOLTS)
_VOLTS, _AMPS = _JUNCTION_VOLTS - 0.041 * _TRUE_AMPS, _TRUE_AMPS + 1e-3 * _noise(4, 30)


@njit(cache=True)
def solar_cell(x: Floats) -> float:
    """The RMS error in A of the single-diode model. Its last parameter is the series resistance."""
    return math.sqrt(np.mean((_cell_current(x, _VOLTS + x[4] * _AMPS) - _AMPS) ** 2))


_WAVENUMBERS = np.linspace(1000, 1800, 120)


@njit(cache=True)
def _intensities(x: Floats) -> Floats:
    counts = x[0] + x[1] * (_WAVENUMBERS - 1000)
    for peak in range(2, len(x), 3):
        counts += x[peak] / (1 + ((_WAVENUMBERS - x[peak + 1]) / x[peak + 2]) ** 2)
    return counts


_PEAKS = [300, 1190, 45, 1500, 1345, 30, 2100, 1580, 18, 650, 1622, 12]
_SPECTRUM = _intensities(np.array([180, 0.15, *_PEAKS])) + 20 * _noise(5, 120)


@njit(cache=True)
def raman_spectrum(x: Floats) -> float:
    """Fit a sloping baseline, and the height, place and width of four Lorentzian peaks."""
    return np.sum((_intensities(x) - _SPECTRUM) ** 2)


_STATIONS_KM = np.random.default_rng(6).uniform(0, 120, (14, 2))


@njit(cache=True)
def _arrival_times(x: Floats) -> Floats:
    east, north, depth, origin_time, speed = x[0], x[1], x[2], x[3], x[4]
    squares = (_STATIONS_KM[:, 0] - east) ** 2 + (_STATIONS_KM[:, 1] - north) ** 2 + depth**2
    return origin_time + np.sqrt(squares) / speed


_PICKS = _arrival_times(np.array([97, 22, 13, 4.2, 5.9]))
_PICKS += 0.1 * np.random.default_rng(7).standard_t(2, 14)


@njit(cache=True)
def earthquake(x: Floats) -> float:
    """Locate a hypocentre by the absolute errors of arrival times, some of which are misread."""
    return np.sum(np.abs(_arrival_times(x) - _PICKS))


PROBLEMS = [
    bb.Problem(predator_prey, [0.05, 0.001, 0.05, 0.001, 1, 1], [2, 0.1, 2, 0.1, 100, 100]),
    bb.Problem(epidemic, [0.1, 1, 1, 1, 5, 0], [1.5, 10, 14, 200, 70, 1]),
    bb.Problem(pharmacokinetics, [0.1, 0.5, 2, 0.5, 5], [5, 50, 200, 50, 500]),
    bb.Problem(solar_cell, [0, 0, 1, 1, 0], [1, 1e-6, 2, 100, 0.5]),
    bb.Problem(raman_spectrum, [0, -1] + [0, 1000, 3] * 4, [1000, 1] + [3000, 1800, 100] * 4),
    bb.Problem(earthquake, [-50, -50, 0, -20, 4], [200, 200, 60, 20, 8]),
]
