"""A quasi-Newton descent in the box, on differences that widen when small ones tell nothing.

It starts with forward differences as fine as SciPy's. When a line search then fails, the values may
be rounded, noisy or rippled, so it tries central differences of growing length before it gives up.
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine, spliced
from bbselect.jit.rows import dot
from bbselect.optimizers.auto.archive import ROUNDING, Archive, Records, clip, copy
from bbselect.optimizers.auto.linear_algebra import add_multiple, fill, norm
from bbselect.problems.box import LOWER, UPPER

_DIFFERENCES = (3e-8, 1e-7, 3e-5, 3e-3, 0.1)  # the first is forward, and the others are central
_CENTRAL = 1  # the last coarseness whose differences shrink with the steps
_FINEST_DIFFERENCE = 1e-13
_MOST_TRIALS = 7  # along one line
_START, _GRADIENT, _LINE = range(3)

_STATUS = np.dtype(
    [(name, "i8") for name in ("phase", "coarseness", "useful_coarseness", "updates", "trials")]
    + [(name, "i8") for name in ("has_moved", "failures", "short_steps", "is_shaped")]
    + [(name, "f8") for name in ("value", "radius", "difference", "slope", "step")]
    + [(name, "f8") for name in ("best_step", "best_value")]
)
_X, _GRADIENT_NOW, _DIRECTION, _S, _Y, _HY, _CURVATURE = range(7)


class Descent(NamedTuple):
    status: Records  # (1,) of _STATUS
    vectors: Floats  # (7, d), by the names above
    H: Floats  # (d, d) the inverse Hessian


def new_descent(dimension: int) -> Descent:
    return Descent(np.zeros(1, _STATUS), np.zeros((7, dimension)), np.eye(dimension))


@routine
def begin(descent: Descent, start: Floats, value: float, radius: float, is_shaped: bool) -> None:
    """`value` is NaN if the start is yet to be evaluated. The first step has the length `radius`.

    With `is_shaped`, H already holds an estimate of the inverse Hessian, up to its scale.
    """
    status = descent.status[0]
    copy(start, descent.vectors[_X])
    status.phase = _START if math.isnan(value) else _GRADIENT
    status.value, status.radius, status.coarseness = value, radius, status.useful_coarseness
    status.updates = status.has_moved = status.failures = status.short_steps = 0
    status.is_shaped = is_shaped


@routine
def ask(descent: Descent, archive: Archive, points: Floats) -> int:
    status, x = descent.status[0], descent.vectors[_X]
    if status.phase == _START:
        copy(x, points[0])
        return 1
    if status.phase == _LINE:
        for k in range(archive.summary[0].width):
            _along_line(descent, status.step * _stretch(k), points[k])
        return archive.summary[0].width
    d, sides = len(x), 2 if status.coarseness else 1
    status.difference = _DIFFERENCES[status.coarseness]
    if status.coarseness <= _CENTRAL:
        status.difference = max(min(status.difference, 0.01 * status.radius), _FINEST_DIFFERENCE)
    for side in range(sides):
        for j in range(d):
            copy(x, points[side * d + j])
            points[side * d + j, j] = _neighbour(x[j], status.difference, side)
    return sides * d


@inline
def has_learnt_shape(descent: Descent) -> bool:
    return 2 * descent.status[0].updates >= len(descent.H)


@inline
def _stretch(k: int) -> float:
    """1, 1/2, 2, 1/4, 4, ...: the steps that are tried side by side when several can be."""
    return 2.0 ** min(k // 2, 20) if k % 2 == 0 else 0.5 ** (k // 2 + 1)


@inline
def _neighbour(x: float, difference: float, side: int) -> float:
    """The first neighbour lies towards the centre. So does the second, if a bound is in its way."""
    inward = -difference if x > 0.0 else difference
    if side == 0:
        return x + inward
    return x - inward if LOWER <= x - inward <= UPPER else x + 2.0 * inward


@inline
def _along_line(descent: Descent, step: float, point: Floats) -> None:
    for j in range(len(point)):
        point[j] = clip(descent.vectors[_X, j] + step * descent.vectors[_DIRECTION, j])


@spliced
def tell(descent: Descent, archive: Archive, values: Floats) -> bool:
    """Take the values of what was asked, and say whether the descent can go on."""
    status = descent.status[0]
    if status.phase == _START:
        status.value, status.phase = values[0], _GRADIENT
        return values[0] < math.inf
    if status.phase == _GRADIENT:
        _take_differences(descent, values)
        return _choose_direction(descent) or _coarsen(descent)
    if _search_line(descent, values):
        return True
    gain = status.value - status.best_value
    archive.summary[0].spread = gain
    if status.best_step > 0.0:
        archive.summary[0].trust = (
            min(2.0 * gain / (-status.slope * status.best_step), 1.0) / status.trials
        )
        _move(descent)
        archive.summary[0].radius = status.radius
    if gain > 16 * ROUNDING * abs(status.value):
        if status.updates > 2:  # The next descent starts with the differences that worked last.
            coarser = min(status.coarseness, max(status.useful_coarseness, _CENTRAL) + 1)
            status.useful_coarseness = coarser if status.coarseness > _CENTRAL else 0
        # Steps that are cut short again and again are the sign of a biased gradient.
        status.short_steps = status.short_steps + 1 if status.best_step < 0.05 else 0
        if status.coarseness == 0 and status.short_steps == 3:
            status.coarseness, status.has_moved = _CENTRAL, False
        return True
    archive.summary[0].trust = 0.0
    return _coarsen(descent)


@inline
def _coarsen(descent: Descent) -> bool:
    status = descent.status[0]
    status.phase, status.has_moved = _GRADIENT, False
    if status.coarseness > _CENTRAL:
        status.updates = status.is_shaped = 0
    status.failures += 1
    status.coarseness = (status.coarseness + 1) % len(_DIFFERENCES)
    status.radius = max(status.radius, 3 * _DIFFERENCES[status.coarseness])
    return status.failures < len(_DIFFERENCES)


@routine
def _take_differences(descent: Descent, values: Floats) -> None:
    """Estimate the gradient, and update H with its change since the last move."""
    status, vectors = descent.status[0], descent.vectors
    x, gradient, d = vectors[_X], vectors[_GRADIENT_NOW], len(descent.H)
    for j in range(d):
        first = _neighbour(x[j], status.difference, 0) - x[j]
        slope, curvature = (values[j] - status.value) / first, 0.0
        if len(values) > d:
            second = _neighbour(x[j], status.difference, 1) - x[j]
            other = (values[d + j] - status.value) / second
            if math.isfinite(slope) and math.isfinite(other):
                curvature = 2.0 * (other - slope) / (second - first)
                slope -= 0.5 * curvature * first
            elif math.isfinite(other):
                slope = other
        is_blocked = x[j] == (LOWER if slope > 0.0 else UPPER)
        slope = 0.0 if is_blocked or not math.isfinite(slope) else slope
        vectors[_Y, j] = slope - gradient[j] if vectors[_S, j] != 0.0 or not is_blocked else 0.0
        gradient[j], vectors[_CURVATURE, j] = slope, curvature
    if status.has_moved:
        _update_inverse_hessian(descent)


@routine
def _update_inverse_hessian(descent: Descent) -> None:
    """BFGS, after scaling H up where the last step shows that it is too small."""
    status, H = descent.status[0], descent.H
    s, y, Hy = descent.vectors[_S], descent.vectors[_Y], descent.vectors[_HY]
    sy = dot(s, y)
    if not sy > 1e-10 * norm(s) * norm(y):
        return
    for i in range(len(s)):
        Hy[i] = dot(H[i], y)
    yHy = dot(y, Hy)
    if not 0.0 < yHy < math.inf:
        return
    scale = sy / yHy if status.updates == 0 else max(sy / yHy, 1.0)
    status.updates += 1
    for i in range(len(s)):
        for j in range(len(s)):
            H[i, j] = scale * (H[i, j] - (s[i] * Hy[j] + Hy[i] * s[j]) / sy)
        add_multiple((1.0 + scale * yHy / sy) / sy * s[i], s, H[i])


@routine
def _choose_direction(descent: Descent) -> bool:
    """Begin a line search, and say whether it leads downhill."""
    status, H, vectors = descent.status[0], descent.H, descent.vectors
    gradient, direction, d = vectors[_GRADIENT_NOW], vectors[_DIRECTION], len(H)
    steepness = norm(gradient)
    if not 0.0 < steepness < math.inf:
        return False
    if status.updates == 0 and status.is_shaped:
        for i in range(d):
            direction[i] = dot(H[i], gradient)
        scale = status.radius / norm(direction)
        for i in range(d):
            for j in range(d):
                H[i, j] *= scale
    elif status.updates == 0:
        for i in range(d):
            fill(H[i], 0.0)
            curvature = vectors[_CURVATURE, i]
            H[i, i] = 1.0 / curvature if curvature > 0.0 else status.radius / steepness
    for i in range(d):
        direction[i] = -dot(H[i], gradient)
        is_held = abs(vectors[_X, i]) == UPPER and gradient[i] == 0.0
        if is_held or vectors[_X, i] == (UPPER if direction[i] > 0.0 else LOWER):
            direction[i] = 0.0
    status.slope, length = dot(gradient, direction), norm(direction)
    status.phase, status.trials, status.best_step, status.best_value = _LINE, 0, 0.0, status.value
    status.step = min(1.0, (UPPER - LOWER) / length)
    return -math.inf < status.slope < 0.0


@routine
def _search_line(descent: Descent, values: Floats) -> bool:
    """Say whether to try another step: the minimum of a parabola through what is known."""
    status, chosen = descent.status[0], 0
    for k in range(len(values)):
        if values[k] < values[chosen] or (values[k] == values[chosen] and k % 2):
            chosen = k
    step, value = status.step * _stretch(chosen), values[chosen]
    had_improved, improves = status.best_step > 0.0, value < status.best_value
    if improves:
        status.best_step, status.best_value = step, value
    bend = value - status.value - status.slope * step
    factor = -0.5 * status.slope * step / bend if bend > 0.0 else math.inf
    status.trials += 1
    status.step = step * (min(factor, 5.0) if improves else min(max(factor, 0.1), 0.5))
    if status.trials == _MOST_TRIALS or (had_improved and not improves):
        return False
    return not improves or not (0.8 if status.trials == 1 else 0.0) < factor < 1.3


@routine
def _move(descent: Descent) -> None:
    status, x, s = descent.status[0], descent.vectors[_X], descent.vectors[_S]
    _along_line(descent, status.best_step, s)
    for j in range(len(x)):
        x[j], s[j] = s[j], s[j] - x[j]
    status.radius = max(norm(s), _FINEST_DIFFERENCE)
    status.value, status.phase, status.has_moved = status.best_value, _GRADIENT, True
    if status.trials < 3:
        status.failures = 0
