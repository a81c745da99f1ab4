"""SciPy's BFGS with forward differences and `tol=0`, restarted from N(0, I): nevergrad's `RBFGS`.

A descent ends when the gradient is exactly zero or both line searches fail. It is not confined to
the box: only the points that it asks for are bounced into it.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.rows import dot
from bbselect.jit.streams import Streams, normal
from bbselect.optimizers.local import line_search
from bbselect.optimizers.local.line_samples import (
    ACCEPTED,
    FAILED,
    NEED_VALUE,
    NEED_VALUE_AND_SLOPE,
    SEARCH,
)
from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.protocol import CompiledOptimizer

_DIFFERENCE_STEP = math.sqrt(np.finfo(float).eps)
_RHO_WITHOUT_CURVATURE = 1000.0  # SciPy's stand-in for 1 / (y·s) when y·s is 0

_STATUS = np.dtype(
    [
        ("search", SEARCH),
        ("evaluations", "i8"),
        ("iterations_left", "i8"),
        ("descending", "?"),  # False until the starting point has its gradient
        # SciPy remembers its latest point, and does not evaluate it twice in a row.
        ("has_value", "?"),
        ("has_gradient", "?"),
    ],
    align=True,
)


class State(NamedTuple):
    streams: Streams
    budget: int
    has_x0: bool  # whether `trial` holds the start of the first descent
    status: NDArray[Any]  # (runs,) of _STATUS
    x: Floats  # (runs, d) where the line search starts
    gradient: Floats  # (runs, d) at x
    direction: Floats  # (runs, d)
    inverse_hessian: Floats  # (runs, d, d)
    trial: Floats  # (runs, d) the latest point
    trial_gradient: Floats  # (runs, d)
    s: Floats  # (d,) scratch: the step
    y: Floats  # (d,) scratch: the change in the gradient


@inline
def _ask(state: State, run: int, points: Floats) -> int:
    """Ask for what is missing: the trial point, its d neighbours for the gradient, or both."""
    status, trial = state.status[run], state.trial[run]
    if status.search.request == FAILED:
        _restart(state, run)
    first_neighbour = 0 if status.has_value else 1
    count = 1 if status.search.request == NEED_VALUE else first_neighbour + len(trial)
    for i in range(len(trial)):
        inside = bounce(trial[i])
        for row in range(count):
            points[row, i] = inside
        if status.search.request != NEED_VALUE:
            points[first_neighbour + i, i] = bounce(_nudged(trial[i]))
    return count


@inline
def _tell(state: State, run: int, values: Floats) -> None:
    status, trial = state.status[run], state.trial[run]
    search = status.search
    status.evaluations += len(values)
    first_neighbour = 0 if status.has_value else 1
    if not status.has_value:
        search.trial.value = clip_loss(values[0])
        status.has_value = True
    if search.request == NEED_VALUE_AND_SLOPE:
        for i in range(len(trial)):
            rise = clip_loss(values[first_neighbour + i]) - search.trial.value
            state.trial_gradient[run, i] = rise / (_nudged(trial[i]) - trial[i])
        status.has_gradient = True
    _advance(state, run)


@inline
def _nudged(x: float) -> float:
    """Add the finite-difference step, or a relative one if rounding would swallow it."""
    nudged = x + _DIFFERENCE_STEP
    return nudged if nudged != x else x + _DIFFERENCE_STEP * x


@inline
def _restart(state: State, run: int) -> None:
    status, dimension = state.status[run], state.x.shape[1]
    for i in range(dimension):
        if status.evaluations > 0 or not state.has_x0:
            state.trial[run, i] = normal(state.streams, run)
        for j in range(dimension):
            state.inverse_hessian[run, i, j] = i == j
    status.search.request = NEED_VALUE_AND_SLOPE
    status.iterations_left = state.budget - status.evaluations
    status.descending = status.has_value = status.has_gradient = False


@inline
def _advance(state: State, run: int) -> None:
    """Continue until an evaluation is needed, or the descent ends with the request FAILED."""
    status = state.status[run]
    search = status.search
    while True:
        if status.descending:
            if search.request == NEED_VALUE_AND_SLOPE:
                search.trial.slope = dot(state.trial_gradient[run], state.direction[run])
            line_search.advance(search)
        if not status.descending or search.request == ACCEPTED:
            _iterate(state, run)
        if search.request == FAILED:
            return
        _move_trial(state, run)
        if not (status.has_value if search.request == NEED_VALUE else status.has_gradient):
            return


@inline
def _move_trial(state: State, run: int) -> None:
    status, trial = state.status[run], state.trial[run]
    for i in range(len(trial)):
        coordinate = state.x[run, i] + status.search.trial.step * state.direction[run, i]
        if coordinate != trial[i]:
            status.has_value = status.has_gradient = False
        if not math.isfinite(coordinate):
            status.search.request = FAILED  # SciPy would go on, and evaluate such points
        trial[i] = coordinate


@inline
def _iterate(state: State, run: int) -> None:
    """Move to the trial point, and begin the next line search there."""
    status, gradient, direction = state.status[run], state.gradient[run], state.direction[run]
    search = status.search
    squared_norm = dot(state.trial_gradient[run], state.trial_gradient[run])
    if status.descending:
        status.iterations_left -= 1
        stalled = search.trial.step <= 0.0 or dot(direction, direction) == 0.0
        previous_value = search.origin.value
        _update_inverse_hessian(state, run)
    else:
        stalled = False
        previous_value = search.trial.value + math.sqrt(squared_norm) / 2.0  # a first step near 1
    if stalled or status.iterations_left == 0 or not squared_norm > 0.0:
        search.request = FAILED
        return
    for i in range(len(gradient)):
        state.x[run, i] = state.trial[run, i]
        gradient[i] = state.trial_gradient[run, i]
    for i in range(len(gradient)):
        direction[i] = -dot(state.inverse_hessian[run, i], gradient)
    status.descending = True
    line_search.begin(search, search.trial.value, dot(gradient, direction), previous_value)


@inline
def _update_inverse_hessian(state: State, run: int) -> None:
    """H ← (I - ρ s yᵀ) H (I - ρ y sᵀ) + ρ s sᵀ, one factor at a time, in O(d²)."""
    h, s, y = state.inverse_hessian[run], state.s, state.y
    for i in range(len(s)):
        s[i] = state.status[run].search.trial.step * state.direction[run, i]
        y[i] = state.trial_gradient[run, i] - state.gradient[run, i]
    curvature = dot(y, s)
    rho = 1.0 / curvature if curvature != 0.0 else _RHO_WITHOUT_CURVATURE
    for i in range(len(s)):
        weight = rho * dot(h[i], y)
        for j in range(len(s)):
            h[i, j] -= weight * s[j]
    for j in range(len(s)):
        along_y = 0.0
        for i in range(len(s)):
            along_y += y[i] * h[i, j]
        weight = rho * (s[j] - along_y)
        for i in range(len(s)):
            h[i, j] += weight * s[i]


@dataclass(frozen=True, kw_only=True)
class RestartedBFGS(CompiledOptimizer):
    """BFGS on finite differences, restarted at random points around the centre of the box.

    With its defaults, this is the study's `MultiBFGS`.

    Args:
        x0: The start of the first descent, in the problem's own coordinates. By default it is
            random, like the later ones.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.RestartedBFGS(x0=[3, 4]), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('RestartedBFGS(x0=[3, 4])', True)
    """

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)
    compiled_only = ("x0",)

    def largest_batch(self, dimension: int, budget: int) -> int:
        return dimension + 1

    def start(self, streams: Streams, dimension: int, budget: int) -> State:
        runs = len(streams)
        status = np.zeros(runs, _STATUS)
        status["search"]["request"] = FAILED
        return State(
            streams=streams,
            budget=budget,
            has_x0=self.x0 is not None,
            status=status,
            x=np.zeros((runs, dimension)),
            gradient=np.zeros((runs, dimension)),
            direction=np.zeros((runs, dimension)),
            inverse_hessian=np.zeros((runs, dimension, dimension)),
            trial=np.tile(self.first_point(dimension), (runs, 1)),
            trial_gradient=np.zeros((runs, dimension)),
            s=np.zeros(dimension),
            y=np.zeros(dimension),
        )
