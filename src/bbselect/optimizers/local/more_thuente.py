"""The line search of Moré and Thuente (1994), with the settings of SciPy's BFGS."""

import math

from bbselect.jit.decorators import inline, routine
from bbselect.optimizers.local.line_samples import (
    ACCEPTED,
    FAILED,
    NEED_VALUE_AND_SLOPE,
    SUFFICIENT_DECREASE,
    Sample,
    Search,
    assign,
    is_flat_enough,
    rewind,
)

_MOST_TRIALS = 100
_SHORTEST_STEP = 1e-100
_NARROWEST_INTERVAL = 1e-14  # relative to its upper end
_LEAST_EXTRAPOLATION, _MOST_EXTRAPOLATION = 1.1, 4.0
_SHRINKAGE = 0.66  # δ: what two trials must reduce the interval to


@inline
def begin(search: Search) -> int:
    if search.first_step < _SHORTEST_STEP or search.origin.slope >= 0.0:
        return FAILED
    rewind(search)
    search.passed_minimum = False
    search.width = search.previous_width = math.inf
    search.shortest = 0.0
    search.longest = search.first_step + _MOST_EXTRAPOLATION * search.first_step
    return NEED_VALUE_AND_SLOPE


@routine
def advance(search: Search) -> int:
    trial, low, high = search.trial, search.low, search.high
    search.trials += 1
    if search.trials == _MOST_TRIALS:
        return FAILED
    required_slope = SUFFICIENT_DECREASE * search.origin.slope
    decreased = trial.value <= search.origin.value + trial.step * required_slope
    if decreased and is_flat_enough(search):
        return ACCEPTED
    if _is_stuck(search, trial.step):
        return FAILED
    if trial.step == _SHORTEST_STEP and (not decreased or trial.slope >= required_slope):
        return FAILED
    if decreased and trial.slope >= 0.0:
        search.passed_minimum = True

    # The paper's ψ: the objective less the required decrease.
    use_psi = not (search.passed_minimum or decreased) and trial.value <= low.value
    if use_psi:
        _tilt(search, -required_slope)
    step = _interpolate(search)
    if trial.value > low.value:
        assign(high, trial)
        search.bracketed = True
    else:
        if _slopes_oppose(low, trial):
            assign(high, low)
            search.bracketed = True
        assign(low, trial)
    if use_psi:
        _tilt(search, required_slope)

    trial.step = _safeguard(search, step)
    return NEED_VALUE_AND_SLOPE if math.isfinite(trial.step) else FAILED


@inline
def _is_stuck(search: Search, step: float) -> bool:
    """Say whether rounding leaves no room for this step in the interval."""
    return search.bracketed and (
        step <= search.shortest
        or step >= search.longest
        or search.longest - search.shortest <= _NARROWEST_INTERVAL * search.longest
    )


@inline
def _slopes_oppose(a: Sample, b: Sample) -> bool:
    return a.slope < 0.0 < b.slope or b.slope < 0.0 < a.slope


@inline
def _tilt(search: Search, slope: float) -> None:
    for sample in (search.trial, search.low, search.high):
        sample.value += sample.step * slope
        sample.slope += slope


@inline
def _interpolate(search: Search) -> float:
    """Choose the next step, by the four cases of the paper's section 4."""
    trial, low = search.trial, search.low
    if trial.value > low.value:
        span = trial.step - low.step
        cubic = _cubic_minimum(low, trial, _theta(low, trial))
        quadratic = (
            low.step + low.slope / ((low.value - trial.value) / span + low.slope) / 2.0 * span
        )
        if abs(cubic - low.step) <= abs(quadratic - low.step):
            return cubic
        return cubic + (quadratic - cubic) / 2.0

    secant = trial.step + trial.slope / (trial.slope - low.slope) * (low.step - trial.step)
    if _slopes_oppose(low, trial):
        cubic = _cubic_minimum(trial, low, _theta(low, trial))
        return cubic if abs(cubic - trial.step) > abs(secant - trial.step) else secant

    forward = trial.step > low.step
    limit = search.longest if forward else search.shortest
    if abs(trial.slope) < abs(low.slope):
        cubic = _cubic_minimum_beyond(trial, low, limit)
        if not search.bracketed:
            farther = cubic if abs(cubic - trial.step) > abs(secant - trial.step) else secant
            return min(max(farther, search.shortest), search.longest)
        nearer = cubic if abs(cubic - trial.step) < abs(secant - trial.step) else secant
        reach = trial.step + _SHRINKAGE * (search.high.step - trial.step)
        return min(reach, nearer) if forward else max(reach, nearer)

    if search.bracketed:
        return _cubic_minimum(trial, search.high, _theta(search.high, trial))
    return limit


@inline
def _theta(a: Sample, b: Sample) -> float:
    """Compute θ, which together with γ locates the extrema of the cubic through two samples."""
    return 3.0 * (a.value - b.value) / (b.step - a.step) + a.slope + b.slope


@inline
def _gamma(a: Sample, b: Sample, theta: float) -> float:
    """Compute γ without overflow. It is NaN if the cubic has no extrema."""
    scale = max(abs(theta), abs(a.slope), abs(b.slope))
    root = scale * math.sqrt((theta / scale) ** 2 - a.slope / scale * (b.slope / scale))
    return -root if b.step < a.step else root


@routine
def _cubic_minimum(a: Sample, b: Sample, theta: float) -> float:
    gamma = _gamma(a, b, theta)
    share = (gamma - a.slope + theta) / (gamma - a.slope + gamma + b.slope)
    return a.step + share * (b.step - a.step)


@inline
def _cubic_minimum_beyond(a: Sample, b: Sample, otherwise: float) -> float:
    """Return the cubic's minimum if it lies beyond `a`, and `otherwise` if not."""
    theta = _theta(b, a)
    gamma = _gamma(a, b, theta)
    share = (gamma - a.slope + theta) / (gamma + (b.slope - a.slope) + gamma)
    return a.step + share * (b.step - a.step) if share < 0.0 and gamma != 0.0 else otherwise


@inline
def _safeguard(search: Search, step: float) -> float:
    """Bisect an interval that shrinks too slowly, and set the limits for the step after."""
    low, high = search.low.step, search.high.step
    if search.bracketed:
        if abs(high - low) >= _SHRINKAGE * search.previous_width:
            step = low + 0.5 * (high - low)
        search.previous_width, search.width = search.width, abs(high - low)
        search.shortest, search.longest = min(low, high), max(low, high)
    else:
        search.shortest = step + _LEAST_EXTRAPOLATION * (step - low)
        search.longest = step + _MOST_EXTRAPOLATION * (step - low)
    if step < _SHORTEST_STEP:
        step = _SHORTEST_STEP
    return low if _is_stuck(search, step) else step
