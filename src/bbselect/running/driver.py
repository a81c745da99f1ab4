"""The one way to run any optimizer on any problem."""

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
from bbselect.problems.outliers import NO_OUTLIERS, Outliers
from bbselect.problems.protocol import Kernel, Probe, ProblemLike
from bbselect.running.evaluation import (
    Books,
    new_batch,
    new_log,
    new_placement,
    new_tally,
    place,
)
from bbselect.running.lockstep import advance
from bbselect.running.objective import LARGEST_BATCH, CountingObjective
from bbselect.running.recorders import Evaluations, Recorder

_LARGEST_SEED = 2**31 - 1  # what every library accepts; to pycma, 0 would mean the clock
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
    setup = _Setup(problem, budget, recorders, target, Outliers(*map(float, outliers)))
    one_run = getattr(problem, "one_run", None)  # a `StatefulProblem`, but `isinstance` is slow
    if isinstance(optimizer, CompiledOptimizer) and one_run is None:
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
    """What the runs of one call have in common."""

    problem: ProblemLike
    budget: int
    recorders: Sequence[Recorder]
    target: float
    outliers: Outliers

    def open_books(self, runs: int, rows: int, log_entries: int, probe: Probe | None) -> Books:
        dimension = self.problem.dimension
        needs_points = any(recorder.needs_points for recorder in self.recorders)
        needs_all = any(recorder.needs_every_evaluation for recorder in self.recorders)
        return Books(
            new_batch(runs, rows, dimension, is_noisy=probe is not None),
            new_tally(runs, self.budget, self.target),
            new_log(rows + log_entries, dimension if needs_points else 0, needs_all),
            new_placement(self.problem, rows),
            self.outliers,
        )

    def empty_log(self, books: Books, first_run: int) -> None:
        """Hand the logged evaluations to the recorders, with points in the problem's own box."""
        log, size = books.log, int(books.log.size[0])
        log.size[0], points = 0, log.points[:size]
        if books.placement.is_needed:
            place(books.placement.frame, points, points)
        runs = log.runs[:size] + first_run
        for recorder in self.recorders:
            recorder.record(Evaluations(runs, log.evaluations[:size], log.values[:size], points))

    def in_python(self, books: Books, probe: Probe | None) -> Callable[[Floats, Floats], None]:
        """A function that writes the values of points, for a problem that has no kernel."""

        def all_at_once(points: Floats, values: Floats) -> None:
            values[:] = self.problem(points)

        def one_by_one(probe: Probe, points: Floats, values: Floats) -> None:
            for row, point in enumerate(points):
                value, books.batch.observed[row] = probe(point)
                values[row] = value
                if -math.inf < value <= self.target:  # the problem must not log what follows
                    break

        return partial(one_by_one, probe) if probe else all_at_once

    @contextmanager
    def as_compiled(self, books: Books, probe: Probe | None) -> Iterator[Kernel]:
        if kernel := self.problem.kernel:
            yield kernel
        else:
            with calling_back(self.in_python(books, probe)) as handle:
                yield Kernel(call_back, handle)


def _run_in_lockstep(
    setup: _Setup,
    optimizer: CompiledOptimizer,
    seeds: Sequence[int],
    first_run: int,
    probe: Probe | None,
) -> Ints:
    dimension = setup.problem.dimension
    state = optimizer.start(np.array(seeds, np.uint64), dimension, setup.budget)
    rows = len(seeds) * optimizer.largest_batch(dimension, setup.budget)
    books = setup.open_books(len(seeds), rows, _SPARE_LOG_ENTRIES, probe)
    with setup.as_compiled(books, probe) as kernel:
        is_over = False
        while not is_over:
            try:
                is_over = advance(optimizer, state, kernel, books)
            finally:
                setup.empty_log(books, first_run)
    return books.tally.evaluations


def _run_solver(setup: _Setup, solver: Solver, seed: int, number: int, probe: Probe | None) -> Ints:
    # A compiled solver cannot pause for the log to be emptied. Entries that stay unused are free.
    books = setup.open_books(1, LARGEST_BATCH, setup.budget, probe)
    evaluate = setup.in_python(books, probe)
    kernel = setup.problem.kernel or Kernel(lambda _, points, values: evaluate(points, values), 0)
    objective = CountingObjective(kernel, partial(setup.as_compiled, books, probe), books)
    small_seed = int(seed) % _LARGEST_SEED + 1
    try:
        with seeded_generators(small_seed), suppress(RunOver):
            solver(objective, setup.problem.dimension, setup.budget, small_seed)
    except Exception:
        if objective.problem_error is None:
            raise
    finally:
        setup.empty_log(books, number)
    if objective.problem_error:
        raise objective.problem_error
    return books.tally.evaluations
