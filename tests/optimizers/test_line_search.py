import math
import warnings

import numba
import numpy as np
import pytest
from scipy.optimize._linesearch import scalar_search_wolfe1, scalar_search_wolfe2

from bbselect.optimizers.local import line_search
from bbselect.optimizers.local.line_samples import ACCEPTED, FAILED, NEED_VALUE, SEARCH

_begin = numba.njit(lambda searches, *start: line_search.begin(searches[0], *start))
_advance = numba.njit(lambda searches: line_search.advance(searches[0]))

# name: (value, slope) at a step. A false slope, as finite differences give, forces the fall-back.
LINES = {
    "hump": lambda t: (-t / (t * t + 2.0), (t * t - 2.0) / (t * t + 2.0) ** 2),
    "quintic": lambda t: (
        (t + 0.004) ** 5 - 2.0 * (t + 0.004) ** 4,
        5.0 * (t + 0.004) ** 4 - 8.0 * (t + 0.004) ** 3,
    ),
    "waves": lambda t: (
        0.1 * t * t - t + math.sin(9.0 * t) / 10,
        0.2 * t - 1 + 0.9 * math.cos(9 * t),
    ),
    "kink": lambda t: (abs(t - 0.7), math.copysign(1.0, t - 0.7)),
    "endless": lambda t: (-t, -1.0),
    "false slope": lambda t: ((t - 0.3) ** 2, 2.0 * (t - 0.3) - 3.0),
    "uphill": lambda t: (t * t * t - t * t + 0.1 * t, 3.0 * t * t - 2.0 * t + 0.1),
}


def ours(line, previous_value):
    searches, steps = np.zeros(1, SEARCH), []
    search = searches[0]
    _begin(searches, *line(0.0), previous_value)
    while search["request"] not in (ACCEPTED, FAILED):
        trial = search["trial"]
        steps.append(trial["step"])
        trial["value"], slope = line(trial["step"])
        trial["slope"] = math.nan if search["request"] == NEED_VALUE else slope
        _advance(searches)
    return steps, search["request"] == ACCEPTED


def scipys(line, previous_value):
    steps = []

    def value(step):
        steps.append(step)
        return np.float64(line(step)[0])

    def slope(step):
        return np.float64(line(step)[1])

    problem = (value, slope, line(0.0)[0], previous_value, line(0.0)[1])
    with warnings.catch_warnings(action="ignore"):
        step = scalar_search_wolfe1(*problem, amin=1e-100, amax=1e100)[0]
        if step is None:
            step = scalar_search_wolfe2(*problem, amax=1e100)[0]
    return steps, step is not None


def distinct(steps):
    """Without immediate repeats, which cost no evaluation."""
    return np.array(steps)[np.diff(steps, prepend=np.nan) != 0]


@pytest.mark.parametrize("name", LINES)
@pytest.mark.parametrize("scale", [1e-3, 0.3, 1.0, 40.0])
@pytest.mark.parametrize("last_decrease", [1e-5, 1e3])
def test_tries_the_steps_of_scipy(name, scale, last_decrease):
    def line(step):
        value, slope = LINES[name](scale * step)
        return value, scale * slope

    previous_value = line(0.0)[0] + last_decrease
    steps, accepted = ours(line, previous_value)
    expected_steps, expected_accepted = scipys(line, previous_value)
    assert accepted == expected_accepted
    np.testing.assert_allclose(distinct(steps), distinct(expected_steps), rtol=1e-6)
