"""Plans for power stations and for money. The plants, prices and returns are invented."""

import math

import numpy as np
from numba import njit

import bbselect as bb
from bbselect.arrays import Floats

_LEAST_MW = np.array([100.0, 80, 80, 60, 60, 60, 50, 50, 40, 40, 30, 30, 20])
_MOST_MW = np.array([650.0, 380, 350, 220, 200, 190, 180, 160, 130, 120, 110, 100, 80])
# Large units burn less for each MWh, and have larger and wider ripples.
_FUEL_PRICE, _CURVATURE = 9 - _MOST_MW / 600, 0.4 / _MOST_MW
_RIPPLE, _RIPPLE_RATE = 60 + 0.4 * _MOST_MW, 0.8 / np.sqrt(_MOST_MW)


@njit(cache=True)
def valve_point_dispatch(x: Floats) -> float:
    """The hourly cost of 1,900 MW from 13 steam units. The first supplies what the rest do not."""
    power = np.empty(13)
    power[0], power[1:] = 1900 - x.sum(), x
    fuel = _FUEL_PRICE * power + _CURVATURE * power**2
    throttling = np.abs(_RIPPLE * np.sin(_RIPPLE_RATE * (power - _LEAST_MW)))
    out_of_range = max(_LEAST_MW[0] - power[0], power[0] - _MOST_MW[0], 0.0)
    return np.sum(fuel + throttling) + 100 * out_of_range


_HOURS = np.arange(24)
_PRICES = 40 + 30 * np.exp(-((_HOURS - 8) ** 2) / 6) + 55 * np.exp(-((_HOURS - 19) ** 2) / 8)


@njit(cache=True)
def hydropower_schedule(releases: Floats) -> float:
    """A day's revenue, negated, from hourly releases in m³/s. The lake must end as it began."""
    start = volume = 2e6
    revenue = shortfall = 0.0
    for hour, release in enumerate(releases):
        volume = min(volume + 3600 * (45 - release), 2.6e6)  # the rest is spilled
        shortfall += max(1.2e6 - volume, 0.0)
        head = 40 + volume / 1e5 - 4e-4 * release**2
        efficiency = 0.92 - 0.6 * (release / 90 - 1) ** 2
        revenue += _PRICES[hour] * 9.81e-3 * efficiency * head * release
    return 0.05 * (shortfall + max(start - volume, 0.0)) - revenue


_WIND_ANGLES = np.radians(np.arange(0, 360, 30))
_WIND_SHARES = np.array([18, 16, 11, 6, 4, 5, 7, 6, 4, 4, 7, 12]) / 100


@njit(cache=True)
def wind_farm(x: Floats) -> float:
    """The power that nine turbines lose to Gaussian wakes, in %, plus a penalty for crowding."""
    rotor, thrust, count = 120.0, 0.8, len(x) // 2
    loss = crowding = 0.0
    for direction, angle in enumerate(_WIND_ANGLES):
        cosine, sine = math.cos(angle), math.sin(angle)
        for i in range(count):
            squared_deficit = 0.0
            for j in range(count):
                east, north = x[2 * i] - x[2 * j], x[2 * i + 1] - x[2 * j + 1]
                downwind, across = east * cosine + north * sine, north * cosine - east * sine
                if downwind > 0:
                    width = 0.04 * downwind + rotor / math.sqrt(8)
                    deficit = 1 - math.sqrt(1 - thrust * rotor**2 / (8 * width**2))
                    squared_deficit += deficit**2 * math.exp(-((across / width) ** 2))
                if direction == 0 and j < i:
                    crowding += max(1 - math.hypot(east, north) / (2 * rotor), 0.0)
            speed = max(1 - math.sqrt(squared_deficit), 0.0)
            loss += _WIND_SHARES[direction] * (1 - speed**3)
    return 100 * (loss / count + crowding)


def _monthly_returns() -> Floats:
    """Ten years of 30 assets in %, which follow a market and five sectors, with fat tails."""
    rng = np.random.default_rng(8)
    exposure = rng.uniform(0.3, 1.6, 30)
    market, sectors, own = (rng.standard_t(4, (120, columns)) for columns in (1, 5, 30))
    return exposure * (0.7 + 3 * market) + 2 * np.repeat(sectors, 6, axis=1) + 3 * own


_RETURNS = _monthly_returns()


@njit(cache=True)
def portfolio(holdings: Floats) -> float:
    """The mean loss in the worst tenth of months, less twice the mean return, in %."""
    returns = _RETURNS @ (holdings + 1e-12) / np.sum(holdings + 1e-12)
    return -np.sort(returns)[:12].mean() - 2 * returns.mean()


PROBLEMS = [
    bb.Problem(valve_point_dispatch, _LEAST_MW[1:], _MOST_MW[1:]),
    bb.Problem(hydropower_schedule, 0, 120, dimension=24),
    bb.Problem(wind_farm, 0, [1500, 1000] * 9),
    bb.Problem(portfolio, 0, 1, dimension=30),
]
