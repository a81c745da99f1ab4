"""The rules of a benchmark: how runs are seeded, when they stop, and what their rows hold."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError, listing
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.capabilities import can_run
from bbselect.optimizers.registry import Algorithm, LibraryAlgorithm
from bbselect.problems.bbob.bundle import Bundle
from bbselect.problems.kinds import BI_OBJECTIVE, CONSTRAINED, Kind, kind_of
from bbselect.problems.library import as_in_library
from bbselect.problems.outliers import NO_OUTLIERS, Outliers
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.suite import SuiteProblem
from bbselect.running.driver import run
from bbselect.running.own_solver import OwnSolver, SolverError
from bbselect.running.recorders import BestPoint, History, HittingTimes, Recorder
from bbselect.running.rounding import reference_below
from bbselect.running.targets import (
    ALL_TARGETS,
    CONSTRAINED_TARGETS,
    FINAL_TARGET,
    HYPERVOLUME_TARGETS,
    USUAL_TARGETS,
    Targets,
)

OPTIMUM, BEST_FOUND = "optimum", "best found"  # what precision is measured against
_OWN_TARGETS = {CONSTRAINED: CONSTRAINED_TARGETS, BI_OBJECTIVE: HYPERVOLUME_TARGETS}

Columns = dict[str, Any]
"""The columns of one optimizer's runs on one problem. A single value applies to every run."""


@dataclass(frozen=True)
class Benchmark:
    runs: int
    budget_factor: int
    seed: int = 0
    outliers: Outliers = NO_OUTLIERS
    keeps_best: bool = False  # adds the columns on the best value and what it is compared with
    keeps_history: bool = False

    def table(
        self,
        problems: Sequence[ProblemLike],
        algorithms: Sequence[Algorithm | OwnSolver],
        recorders: Sequence[Recorder] = (),
    ) -> pd.DataFrame:
        """Return one row for each run. The column `problem` holds the problem's position.

        The problems must be of one kind. `recorders` may give a further recorder for each. A
        `Bundle` gets the runs of all its members.
        """
        kind = kind_of(problems[0])
        check_can_run(algorithms, kind, f"{kind} problems")
        return _joined(
            [
                {"problem": position, **columns}
                for position, problem in enumerate(problems)
                for columns in self._on_problem(
                    problem, algorithms, recorders[position : position + 1]
                )
            ],
            _recorded_targets(problems[0]),
        )

    def _on_problem(
        self,
        problem: ProblemLike,
        algorithms: Sequence[Algorithm | OwnSolver],
        further: Sequence[Recorder],
    ) -> Iterator[Columns]:
        results = [self._run(problem, algorithm, further) for algorithm in algorithms]
        reference = problem.least_value
        if reference is None:
            values = [result.history.evaluations.values for result in results]
            reference = reference_below(float(np.concatenate(values).min(initial=math.inf)))
            for result in results:
                result.hits = HittingTimes(self.runs, self._budget(problem), reference)
                result.hits.record(result.history.evaluations)
        for algorithm, result in zip(algorithms, results, strict=True):
            columns: Columns = {
                "algorithm": algorithm.name,
                "engine": algorithm.engine,
                "run": np.arange(len(result.evaluations)) % self.runs,
                "aocc": self._aocc(problem, result.hits),
                "precision": result.hits.precision,
                "evaluations": result.evaluations,
            }
            if self.keeps_best:
                columns["dimension"] = problem.dimension
                columns["best_value"] = result.best.values
                columns["best_point"] = list(map(tuple, result.best.points.tolist()))
                columns["reference"] = BEST_FOUND if problem.least_value is None else OPTIMUM
                columns["reference_value"] = reference
            if self.keeps_history:
                columns["history"] = _improvements(result.history, self.runs)
            yield columns | {"hits": result.hits.times}

    def _run(
        self, problem: ProblemLike, algorithm: Algorithm | OwnSolver, further: Sequence[Recorder]
    ) -> "_Result":
        least, budget = problem.least_value, self._budget(problem)
        targets = _recorded_targets(problem).values
        seeds = [
            seed
            for member in (problem.members if type(problem) is Bundle else [problem])
            for seed in run_seeds(self.seed, member.seed_key, algorithm.name, self.runs)
        ]
        hits = HittingTimes(len(seeds), budget, least or 0.0, targets)
        best, history = BestPoint(self.runs, problem.dimension), History()
        recorders: list[Recorder] = [history] if least is None or self.keeps_history else []
        recorders += [] if least is None else [hits]
        recorders += [best] if self.keeps_best else []
        recorders += further
        target = -math.inf if least is None else final_target(least, targets[-1])
        is_library = isinstance(getattr(algorithm, "code", algorithm), LibraryAlgorithm)
        evaluated = as_in_library(problem) if is_library else problem
        try:
            used = run(evaluated, algorithm.load(), budget, seeds, recorders, target, self.outliers)
        except SolverError as error:
            raise SolverError(f"{algorithm.name} failed: {error}") from error.__cause__
        is_best_found = isinstance(problem, SuiteProblem) and problem.best_found is not None
        may_be_beaten = is_best_found or kind_of(problem) == BI_OBJECTIVE
        if least is not None and not may_be_beaten and is_below(hits.precision.min(), least):
            raise InputError(
                f"{algorithm.name} found the value {least + hits.precision.min():.12g} on "
                f"{problem!r}, below its stated optimum of {least:.12g}. Correct the optimum, or "
                "leave it out."
            )
        return _Result(used, hits, best, history)

    def _aocc(self, problem: ProblemLike, hits: HittingTimes) -> Floats:
        if (own := _OWN_TARGETS.get(kind_of(problem))) is None:
            return hits.aocc
        is_own = np.isin(_recorded_targets(problem).values, own.values)
        return own.aocc(hits.times[:, is_own], self._budget(problem))

    def _budget(self, problem: ProblemLike) -> int:
        return self.budget_factor * problem.dimension


@dataclass
class _Result:
    evaluations: np.ndarray
    hits: HittingTimes
    best: BestPoint
    history: History


def check_can_run(
    algorithms: Sequence[Algorithm | OwnSolver], kind: Kind, problems: str, advice: str = ""
) -> None:
    """Refuse, by name, the optimizers that do not handle this kind of problem."""
    if unable := [it.name for it in algorithms if not can_run(it.handles, kind)]:
        raise InputError(f"{listing(unable, 12)} cannot run on {problems}. {advice}".strip())


def _recorded_targets(problem: ProblemLike) -> Targets:
    return ALL_TARGETS if kind_of(problem) == BI_OBJECTIVE else USUAL_TARGETS


def run_seeds(seed: int, problem_key: str, algorithm: str, runs: int) -> list[int]:
    """Return a seed for each run. Asking for more runs does not change the first seeds."""
    entropy = int(fingerprint(seed, problem_key, algorithm), 16)
    return np.random.SeedSequence(entropy).generate_state(runs, np.uint64).tolist()


def is_below(precision: Any, least_value: Any) -> Any:
    """Tell whether precisions lie below a least value by more than rounding error."""
    return precision < -FINAL_TARGET * np.maximum(1.0, np.abs(least_value))


def final_target(least_value: float, precision: float = FINAL_TARGET) -> float:
    """Return the largest value whose precision, after rounding, still reaches the last target."""
    value = least_value + float(precision)
    while value - least_value > precision:
        value = math.nextafter(value, -math.inf)
    return value


def _improvements(history: History, runs: int) -> list[pd.Series]:
    whole = history.evaluations
    values = pd.Series(whole.values, pd.Index(whole.numbers, name="evaluation"), name="value")
    ends = np.searchsorted(whole.runs, np.arange(runs + 1))
    return [values.iloc[ends[run] : ends[run + 1]] for run in range(runs)]


def _joined(parts: list[Columns], targets: Targets) -> pd.DataFrame:
    runs = [len(part["hits"]) for part in parts]
    times = np.concatenate([part.pop("hits") for part in parts], dtype=np.float32)
    columns = {}
    for name, first in parts[0].items():
        cells = [part[name] for part in parts]
        if isinstance(first, np.ndarray):
            columns[name] = np.concatenate(cells)
        elif isinstance(first, list):
            columns[name] = np.fromiter((cell for part in cells for cell in part), object)
        else:
            columns[name] = pd.Index(cells).repeat(runs)
    return pd.DataFrame(columns).join(pd.DataFrame(times, columns=targets.columns))
