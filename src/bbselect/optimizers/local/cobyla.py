"""Powell's COBYLA (1994) without constraints, restarted from N(0, I): nevergrad's `RCobyla`.

It is the COBYLA of SciPy up to 1.15, with `tol=0`. The radius of the trust region only ever
shrinks, so a descent may crawl along a valley for the whole budget. It ends when its steps are lost
in rounding. It is not confined to the box: only the points that it asks for are bounced into it.

Powell also stops if the simplex's inverse is off by 0.1. That O(d³) test is left out: each new
vertex corrects the inverse, so in double precision it is not what ends SciPy's descents.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, normal
from bbselect.optimizers.local import simplex as geometry
from bbselect.optimizers.local.simplex import Simplex
from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.options import StepSize
from bbselect.optimizers.protocol import CompiledOptimizer

# Powell's α, β, γ and δ, in radii.
_LEAST_HEIGHT = 0.25
_LONGEST_EDGE = 2.1
_REPAIR_STEP = 0.5
_FAR_VERTEX = 1.1

_GOOD_GAIN = 0.1  # of the predicted one
_LOST_IN_ROUNDING = 2.0**-55  # a step this small beside a coordinate leaves it as it is

_NO_VERTEX = -1
_OVER, _BUILDING, _DESCENDING, _REPAIRING = range(4)  # what the latest point is for

Status = Any  # a record of type _STATUS
_STATUS = np.dtype(
    [
        ("phase", "i8"),
        ("vertex", "i8"),  # the one being built or repaired
        ("evaluations", "i8"),
        ("calls_left", "i8"),  # SciPy's `maxiter`, which repeated points count towards
        ("radius", "f8"),  # ρ
        ("well_shaped", "?"),  # the simplex that gave the latest point
    ],
    align=True,
)


class State(NamedTuple):
    """The fields from `base` on are those of `Simplex`, with the run as their first axis."""

    streams: Streams
    budget: int
    first_radius: float
    has_x0: bool  # whether `latest` holds the start of the first descent
    status: NDArray[Any]  # (runs,) of _STATUS
    latest: Floats  # (runs, d) the latest point
    base: Floats
    edges: Floats
    normals: Floats
    values: Floats
    lengths: Floats
    heights: Floats
    downhill: Floats
    step: Floats
    weights: Floats


@inline
def _simplex(state: State, run: int) -> Simplex:
    return Simplex(
        state.base[run],
        state.edges[run],
        state.normals[run],
        state.values[run],
        state.lengths[run],
        state.heights[run],
        state.downhill[run],
        state.step[run],
        state.weights[run],
    )


@inline
def _ask(state: State, run: int, points: Floats) -> int:
    status, latest = state.status[run], state.latest[run]
    if status.phase == _OVER:
        for i in range(len(latest)):
            if status.evaluations > 0 or not state.has_x0:
                latest[i] = normal(state.streams, run)
            state.base[run, i] = latest[i]
        geometry.align_with_axes(_simplex(state, run), len(latest), state.first_radius)
        status.phase, status.vertex, status.radius = _BUILDING, _NO_VERTEX, state.first_radius
        status.calls_left = state.budget - status.evaluations
    for i in range(len(latest)):
        points[0, i] = bounce(latest[i])
    return 1


@inline
def _tell(state: State, run: int, values: Floats) -> None:
    status, latest = state.status[run], state.latest[run]
    status.evaluations += 1
    _advance(status, _simplex(state, run), len(latest), latest, clip_loss(values[0]))


@inline
def _advance(status: Status, simplex: Simplex, d: int, latest: Floats, value: float) -> None:
    """Continue until there is a new point, because SciPy does not evaluate a repeated one."""
    while True:
        status.calls_left -= 1
        if status.phase == _BUILDING and _build(status, simplex, d, value):
            for i in range(d):
                latest[i] = simplex.base[i] + simplex.edges[status.vertex, i]
            return
        failed = status.phase != _BUILDING and _absorb(status, simplex, d, value)
        geometry.rebase(simplex, d, d)
        geometry.measure(simplex, d)
        _choose_step(status, simplex, d, failed)

        moved, finite, resolvable = False, True, False
        for i in range(d):
            coordinate = simplex.base[i] + simplex.step[i]
            moved |= coordinate != latest[i]
            finite &= math.isfinite(coordinate)
            resolvable |= status.radius > _LOST_IN_ROUNDING * abs(coordinate)
            latest[i] = coordinate
        # With no new point in reach, SciPy halves the radius on until it computes NaN, and stops.
        # It would evaluate an infinite step, which only underflow brings about.
        if status.calls_left == 0 or not finite or not (moved or resolvable):
            status.phase = _OVER
            return
        if moved:
            return


@inline
def _build(status: Status, simplex: Simplex, d: int, value: float) -> bool:
    """Take a value of the first simplex, and say whether another is missing."""
    simplex.values[d if status.vertex == _NO_VERTEX else status.vertex] = value
    status.vertex += 1
    geometry.rebase(simplex, d, status.vertex)
    return status.vertex < d


@inline
def _absorb(status: Status, simplex: Simplex, d: int, value: float) -> bool:
    """Take the step into the simplex, if it is of use. Say whether it was a descent that failed."""
    geometry.weigh_step(simplex, d)
    vertex, failed = status.vertex, False
    if status.phase == _DESCENDING:
        gain = simplex.values[d] - value
        vertex = _vertex_to_drop(simplex, d, status.radius, gain > 0.0)
        failed = not (gain > 0.0 and gain >= _GOOD_GAIN * geometry.predicted_gain(simplex, d))
    if vertex != _NO_VERTEX:
        geometry.replace(simplex, d, vertex, value)
    return failed


@inline
def _vertex_to_drop(simplex: Simplex, d: int, radius: float, improved: bool) -> int:
    """Pick the farthest vertex that leaves a sound simplex, or else keep the most volume."""
    roomiest, volume = _NO_VERTEX, 0.0 if improved else 1.0
    farthest, reach = _NO_VERTEX, _FAR_VERTEX * radius
    for j in range(d):
        growth, height = abs(simplex.weights[j]), simplex.heights[j]
        if growth > volume:
            roomiest, volume = j, growth
        distance = geometry.distance_from_step(simplex, d, j)
        distance = distance if improved else simplex.lengths[j]
        # The product avoids a branch that the processor cannot predict.
        distance *= growth * height >= min(_LEAST_HEIGHT * radius, height)
        if distance > reach:
            farthest, reach = j, distance
    return roomiest if farthest == _NO_VERTEX else farthest


@inline
def _choose_step(status: Status, simplex: Simplex, d: int, failed: bool) -> None:
    """Set the next step. After a failure, repair a misshapen simplex or else halve the radius."""
    while True:
        may_repair = failed and not status.well_shaped
        if failed and status.well_shaped:
            status.radius *= 0.5
        status.vertex = _misshapen_vertex(simplex, d, status.radius)
        status.well_shaped = status.vertex == _NO_VERTEX
        if may_repair and not status.well_shaped:
            status.phase = _REPAIRING
            geometry.raise_vertex(simplex, d, status.vertex, _REPAIR_STEP * status.radius)
            return
        if geometry.descend(simplex, d, status.radius):
            status.phase = _DESCENDING
            return
        failed = True


@inline
def _misshapen_vertex(simplex: Simplex, d: int, radius: float) -> int:
    """Find the farthest vertex that is too far, or else the lowest one that is too low."""
    farthest, length = _NO_VERTEX, _LONGEST_EDGE * radius
    lowest, height = _NO_VERTEX, _LEAST_HEIGHT * radius
    for j in range(d):
        if simplex.lengths[j] > length:
            farthest, length = j, simplex.lengths[j]
        if simplex.heights[j] < height:
            lowest, height = j, simplex.heights[j]
    return lowest if farthest == _NO_VERTEX else farthest


@dataclass(frozen=True, kw_only=True)
class RestartedCOBYLA(CompiledOptimizer):
    """Powell's COBYLA, restarted at random points around the centre of the box.

    With its defaults, this is the study's `RCobyla`.

    Args:
        x0: The start of the first descent, in the problem's own coordinates. By default it is
            random, like the later ones.
        sigma0: The first radius of each descent (SciPy's `rhobeg`), in tenths of the box's width.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.RestartedCOBYLA(x0=[3, 4], sigma0=0.5), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('RestartedCOBYLA(x0=[3, 4], sigma0=0.5)', True)
    """

    sigma0: StepSize = 1.0

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)
    compiled_only = ("x0", "sigma0")

    def largest_batch(self, dimension: int, budget: int) -> int:
        return 1

    def start(self, streams: Streams, dimension: int, budget: int) -> State:
        runs = len(streams)
        return State(
            streams=streams,
            budget=budget,
            first_radius=self.sigma0,
            has_x0=self.x0 is not None,
            status=np.zeros(runs, _STATUS),
            latest=np.tile(self.first_point(dimension), (runs, 1)),
            base=np.zeros((runs, dimension)),
            edges=np.zeros((runs, dimension, dimension)),
            normals=np.zeros((runs, dimension, dimension)),
            values=np.zeros((runs, dimension + 1)),
            lengths=np.zeros((runs, dimension)),
            heights=np.zeros((runs, dimension)),
            downhill=np.zeros((runs, dimension)),
            step=np.zeros((runs, dimension)),
            weights=np.zeros((runs, dimension)),
        )
