"""Runs an optimizer on a problem. Every run in bbselect goes through `run`."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.callables import call_back, calling_back
from bbselect.jit.global_generators import seeded_generators
from bbselect.optimizers.protocol import CompiledOptimizer, RunOver, Solver, SolverWithStart
from bbselect.problems.bbob.bundle import Bundle
from bbselect.problems.kinds import CONTINUOUS, kind_of
from bbselect.problems.outliers import NO_OUTLIERS, Outliers
from bbselect.problems.protocol import Kernel, Probe, ProblemLike
from bbselect.running.evaluation import (
    Workspace,
    new_batch,
    new_log,
    new_placement,
    new_progress,
    place,
)
from bbselect.running.lockstep import advance
from bbselect.running.objective import LARGEST_BATCH
from bbselect.running.recorders import Evaluations, Recorder
from bbselect.running.vector_objectives import objective_for

_LARGEST_SEED = 2**31 - 1  # Every library accepts 1 to this. With 0, pycma would use the clock.
_SPARE_LOG_ENTRIES = 4096


def run(
    problem: ProblemLike,
    optimizer: CompiledOptimizer | Solver,
    budget: int,
    seeds: Sequence[int],
    recorders: Sequence[Recorder] = (),
    target: float = -math.inf,
    outliers: Outliers = NO_OUTLIERS,
) -> Ints:
    """Do one run for each seed, and return how many evaluations each has used.

    A run ends when its budget is spent, or once a value is at most `target`. The recorders have
    seen all evaluations up to then, even if an error or Ctrl-C cuts the runs short.
    """
    if isinstance(optimizer, CompiledOptimizer | SolverWithStart):
        optimizer = optimizer.for_box(problem.box)
    outliers = Outliers(*map(float, outliers))
    # Only a `StatefulProblem` has this method. Checking with `isinstance` would be slow.
    one_run = getattr(problem, "one_run", None)
    if one_run and kind_of(problem) != CONTINUOUS:  # Such a problem adds the outliers itself.
        one_run, outliers = partial(one_run, outliers), NO_OUTLIERS
    setup = _Setup(problem, budget, recorders, target, outliers)
    if isinstance(optimizer, CompiledOptimizer) and not (one_run or optimizer.runs_alone):
        return _run_in_lockstep(setup, optimizer, seeds, first_run=0, probe=None)
    evaluations = []
    for number, seed in enumerate(seeds):
        with one_run() if one_run else nullcontext() as probe:
            evaluations.append(
                _run_in_lockstep(setup, optimizer, [seed], number, probe)
                if isinstance(optimizer, CompiledOptimizer)
                else _run_solver(setup, optimizer, seed, number, probe)
            )
    return np.concatenate(evaluations)


@dataclass(frozen=True)
class _Setup:
    """The settings that all runs of one call share."""

    problem: ProblemLike
    budget: int
    recorders: Sequence[Recorder]
    target: float
    outliers: Outliers

    def new_workspace(
        self, runs: int, rows: int, log_entries: int, probe: Probe | None
    ) -> Workspace:
        dimension = self.problem.dimension
        needs_points = any(recorder.needs_points for recorder in self.recorders)
        needs_all = any(recorder.needs_every_evaluation for recorder in self.recorders)
        # With a probe or in a bundle, the optimizer sees other values than those that are measured.
        sees_others = probe is not None or type(self.problem) is Bundle
        return Workspace(
            new_batch(runs, rows, dimension, sees_others),
            new_progress(runs, self.budget, self.target),
            new_log(rows + log_entries, dimension if needs_points else 0, needs_all),
            new_placement(self.problem, rows),
            self.outliers,
        )

    def flush_log(self, workspace: Workspace, first_run: int) -> None:
        """Hand the logged evaluations to the recorders, with points in the problem's own box."""
        log, size = workspace.log, int(workspace.log.size[0])
        log.size[0], points = 0, log.points[:size]
        if workspace.placement.is_needed:
            place(workspace.placement.frame, points, points)
        runs = log.runs[:size] + first_run
        for recorder in self.recorders:
            recorder.record(Evaluations(runs, log.evaluations[:size], log.values[:size], points))

    def python_evaluator(
        self, workspace: Workspace, probe: Probe | None
    ) -> Callable[[Floats, Floats], None]:
        """Return a function that evaluates points in Python, for a problem without a kernel."""

        def all_at_once(points: Floats, values: Floats) -> None:
            values[:] = self.problem(points)

        def one_by_one(probe: Probe, points: Floats, values: Floats) -> None:
            for row, point in enumerate(points):
                value, workspace.batch.observed[row] = probe(point)
                values[row] = value
                if -math.inf < value <= self.target:  # the problem must not log what follows
                    break

        return partial(one_by_one, probe) if probe else all_at_once

    @contextmanager
    def as_compiled(self, workspace: Workspace, probe: Probe | None) -> Iterator[Kernel]:
        """Yield the problem's kernel, or one that calls back into Python if it has none."""
        if type(self.problem) is Bundle:
            yield self.problem.kernel_for(workspace.batch.counts, workspace.batch.observed)
        elif kernel := self.problem.kernel:
            yield kernel
        else:
            with calling_back(self.python_evaluator(workspace, probe)) as handle:
                yield Kernel(call_back, handle)


def _run_in_lockstep(
    setup: _Setup,
    optimizer: CompiledOptimizer,
    seeds: Sequence[int],
    first_run: int,
    probe: Probe | None,
) -> Ints:
    """Run a compiled optimizer once for each seed, with all runs advancing together."""
    dimension = setup.problem.dimension
    state = optimizer.start(np.array(seeds, np.uint64), dimension, setup.budget)
    rows = len(seeds) * optimizer.largest_batch(dimension, setup.budget)
    workspace = setup.new_workspace(len(seeds), rows, _SPARE_LOG_ENTRIES, probe)
    with setup.as_compiled(workspace, probe) as kernel:
        is_over = False
        while not is_over:
            try:
                is_over = advance(optimizer, state, kernel, workspace)
            finally:
                setup.flush_log(workspace, first_run)
    return workspace.progress.evaluations


def _run_solver(setup: _Setup, solver: Solver, seed: int, number: int, probe: Probe | None) -> Ints:
    """Do one run of an optimizer that calls the objective itself."""
    # A compiled solver cannot pause while the log is flushed, so the log holds the whole budget.
    # Entries that are never written take no memory.
    workspace = setup.new_workspace(1, LARGEST_BATCH, setup.budget, probe)
    evaluate = setup.python_evaluator(workspace, probe)
    kernel = setup.problem.kernel or Kernel(lambda _, points, values: evaluate(points, values), 0)
    evaluation = kernel, partial(setup.as_compiled, workspace, probe), workspace
    objective = objective_for(evaluation, probe, setup.problem.dimension)
    small_seed = int(seed) % _LARGEST_SEED + 1
    try:
        with seeded_generators(small_seed), suppress(RunOver):
            solver(objective, setup.problem.dimension, setup.budget, small_seed)
    except Exception:
        if objective.problem_error is None:
            raise
    finally:
        setup.flush_log(workspace, number)
    if objective.problem_error:
        raise objective.problem_error
    return np.array([objective.runtime])
