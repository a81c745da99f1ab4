"""The line search of Nocedal and Wright (2006), algorithms 3.5 and 3.6, with SciPy's settings.

It doubles the step until an acceptable one is bracketed, then zooms in. It asks for a slope only
where the value is good enough.
"""

import math

from bbselect.jit.decorators import inline, routine
from bbselect.optimizers.local.line_samples import (
    ACCEPTED,
    FAILED,
    NEED_VALUE,
    NEED_VALUE_AND_SLOPE,
    SUFFICIENT_DECREASE,
    Sample,
    Search,
    assign,
    is_flat_enough,
    rewind,
)

_MOST_DOUBLINGS = 10
_MOST_ZOOMS = 11
_CUBIC_MARGIN, _QUADRATIC_MARGIN = 0.2, 0.1  # shares of the interval, at each end


@inline
def begin(search: Search) -> int:
    rewind(search)
    return NEED_VALUE


@routine
def advance(search: Search) -> int:
    trial, low, high = search.trial, search.low, search.high
    was_bracketed = search.bracketed
    if not was_bracketed and search.trials == _MOST_DOUBLINGS:
        # SciPy takes the last step, however bad it is.
        return NEED_VALUE_AND_SLOPE if search.request == NEED_VALUE else ACCEPTED
    if search.first_step == 0.0:
        return FAILED

    if search.request == NEED_VALUE:
        if not _is_too_high(search):
            return NEED_VALUE_AND_SLOPE
        assign(search.dropped, high)
        assign(high, trial)
        search.bracketed = True
    elif is_flat_enough(search):
        return ACCEPTED
    else:
        onward = high.step - low.step if was_bracketed else 1.0
        if trial.slope * onward >= 0.0:
            assign(search.dropped, high)
            assign(high, low)
            search.bracketed = True
        else:
            assign(search.dropped, low)
        assign(low, trial)

    search.trials = search.trials + 1 if search.bracketed == was_bracketed else 0
    if search.trials == _MOST_ZOOMS:
        return FAILED
    trial.step = _interpolate(search) if search.bracketed else 2.0 * trial.step
    return NEED_VALUE


@inline
def _is_too_high(search: Search) -> bool:
    trial, origin = search.trial, search.origin
    if trial.value > origin.value + SUFFICIENT_DECREASE * trial.step * origin.slope:
        return True
    return trial.value >= search.low.value and (search.bracketed or search.trials > 0)


@inline
def _interpolate(search: Search) -> float:
    """Try the minimum of a cubic, then that of a parabola, then the middle of the interval."""
    low, high = search.low, search.high
    if search.trials > 0:
        step = _cubic_minimum(low, high, search.dropped)
        if _keeps_margin(search, step, _CUBIC_MARGIN):
            return step
    span = high.step - low.step
    step = low.step - low.slope / (2.0 * (_above_tangent(low, high) / (span * span)))
    return step if _keeps_margin(search, step, _QUADRATIC_MARGIN) else low.step + 0.5 * span


@inline
def _keeps_margin(search: Search, step: float, share: float) -> bool:
    """Say whether the step is far enough from both ends, which NaN never is.

    As in SciPy, the margin lies outside the interval if the low end is the longer step.
    """
    low, high = search.low.step, search.high.step
    margin = share * (high - low)
    return min(low, high) + margin <= step <= max(low, high) - margin


@inline
def _above_tangent(at: Sample, other: Sample) -> float:
    return other.value - at.value - at.slope * (other.step - at.step)


@inline
def _cubic_minimum(a: Sample, b: Sample, c: Sample) -> float:
    """Minimise the cubic with three values and the slope at `a`. The result may not be finite."""
    to_b, to_c = b.step - a.step, c.step - a.step
    rise_b, rise_c = _above_tangent(a, b), _above_tangent(a, c)
    determinant = (to_b * to_c) ** 2 * (to_b - to_c)
    cubic = (to_c**2 * rise_b - to_b**2 * rise_c) / determinant
    quadratic = (to_b**3 * rise_c - to_c**3 * rise_b) / determinant
    root = math.sqrt(quadratic**2 - 3.0 * cubic * a.slope)
    return a.step + (root - quadratic) / (3.0 * cubic)
