"""Evaluates, counts and logs the points that an optimizer asks for.

Optimizers work in the standard box. Their points are stretched onto the problem's own box here.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, lean_kernel
from bbselect.problems.outliers import Outliers, disturb
from bbselect.problems.protocol import ProblemLike


class Batch(NamedTuple):
    """The points of one step. The rows of each run directly follow those of the run before."""

    counts: Ints  # (runs,) how many rows each run has
    points: Floats  # (capacity, d) in the standard box
    values: Floats  # (capacity,) the true values, on which progress is measured
    observed: Floats  # (capacity,) the values with the problem's noise; without noise, `values`
    told: Floats  # (capacity,) the values that the optimizer gets, with any outliers


class Progress(NamedTuple):
    """How far each run has come, and when it must end."""

    target: float  # a run ends once a value is at most this
    budget: int
    allowed: Ints  # (runs,) the evaluations left; 0 once the run is over
    evaluations: Ints  # (runs,)
    best: Floats  # (runs,)


class Log(NamedTuple):
    """The evaluations that the recorders have not seen yet.

    It holds only the improvements, unless `keeps_all` is set.
    """

    keeps_all: bool
    size: Ints  # (1,)
    runs: Ints  # (capacity,)
    evaluations: Ints  # (capacity,) counted from 1 within each run
    values: Floats  # (capacity,)
    points: Floats  # (capacity, d), or no columns if no recorder needs the points


class Placement(NamedTuple):
    """The mapping from the standard box to the problem's own box."""

    is_needed: bool
    frame: Floats  # (4, d): the centre, the unit, and the lower and upper limits
    points: Floats  # (capacity, d) room for the mapped points


class Workspace(NamedTuple):
    """The arrays that a group of runs on one problem works with."""

    batch: Batch
    progress: Progress
    log: Log
    placement: Placement
    outliers: Outliers


def new_batch(runs: int, capacity: int, dimension: int, is_noisy: bool) -> Batch:
    values = np.zeros(capacity)
    observed = np.zeros(capacity) if is_noisy else values
    points = np.zeros((capacity, dimension))
    return Batch(np.zeros(runs, np.int64), points, values, observed, np.zeros(capacity))


def new_progress(runs: int, budget: int, target: float) -> Progress:
    allowed, evaluations = np.full(runs, budget, np.int64), np.zeros(runs, np.int64)
    return Progress(float(target), int(budget), allowed, evaluations, np.full(runs, np.inf))


def new_log(capacity: int, coordinates: int, keeps_all: bool) -> Log:
    runs, evaluations = np.empty((2, capacity), np.int64)
    points = np.empty((capacity, coordinates))
    return Log(keeps_all, np.zeros(1, np.int64), runs, evaluations, np.empty(capacity), points)


def new_placement(problem: ProblemLike, capacity: int) -> Placement:
    box = problem.box
    if box.is_standard and not problem.has_hard_bounds:
        return Placement(False, np.empty((4, 0)), np.empty((0, 0)))
    endless = np.full(box.dimension, np.inf)
    limits = (box.lower, box.upper) if problem.has_hard_bounds else (-endless, endless)
    frame = np.array([box.centre, box.unit, *limits])
    return Placement(True, frame, np.empty((capacity, box.dimension)))


@lean_kernel
def place(frame: Floats, points: Floats, placed: Floats) -> None:
    """Map points from the standard box to the problem's box, and clip them to its limits."""
    for row in range(len(points)):
        for j in range(points.shape[1]):
            offset = 0.0 if math.isnan(points[row, j]) else points[row, j]
            stretched = frame[0, j] + offset * frame[1, j]
            placed[row, j] = min(max(stretched, frame[2, j]), frame[3, j])


@lean_kernel
def fail_undefined(points: Floats, values: Floats, observed: Floats) -> None:
    """Give the value NaN to each point that has a NaN coordinate.

    `place` replaced that coordinate, so that the problem never saw it.
    """
    for row in range(len(points)):
        for coordinate in points[row]:
            if math.isnan(coordinate):
                values[row] = observed[row] = math.nan


@inline
def measure(evaluate: Any, data: Any, observe: Any, workspace: Workspace, size: int) -> None:
    """Evaluate the first rows of the batch with a problem's kernel, and `observe` the values."""
    points, placement = workspace.batch.points[:size], workspace.placement
    if placement.is_needed:
        place(placement.frame, points, placement.points)
        points = placement.points[:size]
    evaluate(data, points, workspace.batch.values[:size])
    if placement.is_needed:
        fail_undefined(
            workspace.batch.points[:size], workspace.batch.values, workspace.batch.observed
        )
    observe(workspace.batch, workspace.progress, workspace.log, workspace.outliers, size)


@lean_kernel
def observe(batch: Batch, progress: Progress, log: Log, outliers: Outliers, size: int) -> None:
    """Add the outliers, and count each run's evaluations up to the one that ends it."""
    disturb(outliers, batch.points[:size], batch.observed[:size], batch.told[:size])
    first = 0
    for run in range(len(batch.counts)):
        for row in range(first, first + batch.counts[run]):
            value = batch.values[row]
            progress.evaluations[run] += 1
            progress.allowed[run] -= 1
            has_improved = -math.inf < value < progress.best[run]
            if has_improved or log.keeps_all:
                _append(log, run, progress.evaluations[run], value, batch.points[row])
            if has_improved:
                progress.best[run] = value
                if value <= progress.target:
                    progress.allowed[run] = 0
                    break
        first += batch.counts[run]


@inline
def _append(log: Log, run: int, evaluation: int, value: float, point: Floats) -> None:
    entry = log.size[0]
    log.size[0] += 1
    log.runs[entry], log.evaluations[entry], log.values[entry] = run, evaluation, value
    for j in range(log.points.shape[1]):
        log.points[entry, j] = point[j]


@inline
def has_room(workspace: Workspace) -> bool:
    """Tell whether the log can take another full batch."""
    return workspace.log.size[0] + len(workspace.batch.values) <= len(workspace.log.values)
