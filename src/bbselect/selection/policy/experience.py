"""Try a policy several times on one task, and credit each decision with what followed it.

A run earns its AOCC, and a bonus for ending lower than the other runs on its task. The first asks
for speed, and the second for the best result within the budget.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Bools, Floats, Ints
from bbselect.optimizers.auto.observation import OBSERVATIONS
from bbselect.optimizers.auto.optimizer import Auto
from bbselect.optimizers.auto.policy import Policy
from bbselect.optimizers.auto.schedule import (
    TRACE_COLUMNS,
    TRACED_BEST,
    TRACED_DECISION,
    TRACED_EVALUATIONS,
)
from bbselect.problems.outliers import Outliers
from bbselect.problems.protocol import ProblemLike
from bbselect.running.driver import run
from bbselect.running.recorders import BestPoint
from bbselect.running.runs import final_target
from bbselect.running.targets import FINAL_TARGET, LOG_TARGETS

Singles = NDArray[np.float32]

HINTS = 12

_MOST_DECISIONS = 4000  # in one run; later ones are not learned from
_WORST = 1e30
_BONUS = 0.3
_CLOSE_DECADES = 0.15  # results that differ by less count partly as a tie


class Task(NamedTuple):
    problem: ProblemLike
    budget: int
    outliers: Outliers
    start: Floats | None = None
    width: int = 1


class Experience(NamedTuple):
    """A row for each decision, run after run."""

    observations: Singles
    allowed: Bools  # (n, decisions)
    decisions: Ints
    rewards: Floats  # earned until the next decision
    is_last: Bools  # of its run
    hints: Singles  # (n, HINTS) what the policy cannot know, but the critic may use


def joined(parts: Sequence[Experience]) -> Experience:
    return Experience._make(map(np.concatenate, zip(*parts, strict=True)))


class _Run(NamedTuple):
    trace: Floats
    times: Floats  # (n + 1,) the share of the budget used at each decision, and at the end
    values: Floats  # (n + 1,) the best value at those times


class _Course(NamedTuple):
    """How a run went, at each of its times."""

    times: Floats
    levels: Floats  # log10 of the precision
    shortfalls: Floats  # 1 less the precision on AOCC's scale
    losses: Floats  # how much of its AOCC the run has yet to lose


def try_policies(
    policies: Sequence[Policy], task: Task, seeds: Sequence[int]
) -> tuple[Experience, Floats]:
    """Return the experience of one run of each policy, and each run's whole reward."""
    runs = [_run(policy, task, seed) for policy, seed in zip(policies, seeds, strict=True)]
    least, is_known = task.problem.least_value, task.problem.least_value is not None
    if least is None:
        least = min(it.values[-1] for it in runs)
    courses = [_course(it, least) for it in runs]
    parts = []
    for number, (it, course) in enumerate(zip(runs, courses, strict=True)):
        others = courses[:number] + courses[number + 1 :]
        leads = np.array([other.levels[-1] for other in others]) - course.levels[:, None]
        standing = 0.5 + 0.5 * np.tanh(leads / _CLOSE_DECADES).mean(axis=1)
        decisions = it.trace[:, TRACED_DECISION].astype(np.int64)
        parts.append(
            Experience(
                observations=it.trace[:, :OBSERVATIONS].astype(np.float32),
                allowed=it.trace[:, OBSERVATIONS:TRACED_DECISION] > 0,
                decisions=decisions,
                rewards=np.diff(course.losses) + _BONUS * np.diff(standing),
                is_last=np.arange(len(decisions)) == len(decisions) - 1,
                hints=_hints(course, others, standing, is_known)[:-1],
            )
        )
    return joined(parts), 1 + np.array([part.rewards.sum() for part in parts])


def _course(run: _Run, least_value: float) -> _Course:
    with np.errstate(invalid="ignore"):  # no run may have found a finite value
        precisions = np.nan_to_num(run.values - least_value, nan=_WORST)
    levels = np.log10(np.clip(precisions, FINAL_TARGET, _WORST))
    shortfalls = np.interp(levels, LOG_TARGETS[[-1, 0]], [0.0, 1.0])
    areas = (shortfalls[:-1] + shortfalls[1:]) / 2 * np.diff(run.times)
    return _Course(run.times, levels, shortfalls, np.append(np.cumsum(areas[::-1])[::-1], 0.0))


def _hints(own: _Course, others: list[_Course], standing: Floats, is_known: bool) -> Singles:
    """The true precision, and how the other runs fared, tell the critic how hard the task is."""
    left, finals = 1 - own.times, np.array([other.levels[-1] for other in others])
    at_this_time = np.mean([np.interp(own.times, it.times, it.losses) for it in others], axis=0)
    at_this_level = np.mean(
        [np.interp(-own.levels, -it.levels, it.losses) for it in others], axis=0
    )
    hints = np.broadcast_arrays(
        own.shortfalls,
        own.shortfalls * left,
        standing,
        standing * left,
        at_this_time,
        at_this_level * left,
        np.minimum(at_this_time, own.shortfalls * left),
        np.tanh(own.levels - finals.min()),
        np.tanh(own.levels - finals.max()),
        np.mean([other.losses[0] for other in others]),
        np.mean(finals <= math.log10(FINAL_TARGET)),
        not is_known,
    )
    return np.array(hints, np.float32).T


def _run(policy: Policy, task: Task, seed: int) -> _Run:
    problem, budget, outliers, start, width = task
    trace = np.empty((min(budget, _MOST_DECISIONS) + 1, TRACE_COLUMNS))
    trace[:, TRACED_DECISION] = -1
    target = -math.inf if problem.least_value is None else final_target(problem.least_value)
    best = BestPoint(1, problem.dimension)
    optimizer = Auto(policy=policy, trace=trace, x0=start, width=width)
    (used,) = run(problem, optimizer, budget, [seed], [best], target, outliers)
    trace = trace[:-1][trace[:-1, TRACED_DECISION] >= 0]
    times = np.append(trace[:, TRACED_EVALUATIONS], used) / budget
    return _Run(trace, times, np.append(trace[:, TRACED_BEST], best.values))
