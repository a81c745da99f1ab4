"""COCO's own suites, evaluated and logged by cocoex."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.problems.box import Box
from bbselect.problems.foreign import CocoProblem, bbob_optimum
from bbselect.problems.protocol import Probe, StatefulProblem

_PRECISION_FIELD = 2  # of a line in a .dat file


@dataclass(frozen=True)
class Suite:
    functions: range
    dimensions: tuple[int, ...]
    is_noisy: bool = False


SUITES = {
    "bbob": Suite(range(1, 25), (2, 3, 5, 10, 20, 40)),
    "bbob-noisy": Suite(range(101, 131), (2, 3, 5, 10, 20, 40), is_noisy=True),
    "bbob-largescale": Suite(range(1, 25), (20, 40, 80, 160, 320, 640)),
    "bbob-boxed": Suite(range(1, 25), (2, 3, 5, 10, 20, 40)),
}
UNSUPPORTED = {"biobj": "bi-objective", "constrained": "constrained", "mixint": "mixed-integer"}
"""By a part of the suite's name."""


@dataclass(frozen=True)
class CocoFunction:
    """Some instances of one function in one dimension: what COCO logs to one set of files."""

    suite: str
    function: int
    dimension: int
    instances: Sequence[int]


class Experiment:
    """Runs on one function, one after another, which COCO's observer logs to `folder`.

    That folder is made in `parent`, which must be empty.
    """

    def __init__(self, function: CocoFunction, algorithm_id: str, parent: Path) -> None:
        import cocoex

        cocoex.log_level("warning")
        self.function = function
        # A suite for each instance, because cocoex ends the process on a long list of them. All are
        # made before the first run, because making one starts the noise of bbob-noisy over.
        dimension = f"dimensions: {function.dimension}"
        self._suites = {
            instance: cocoex.Suite(function.suite, f"instances: {instance}", dimension)
            for instance in function.instances
        }
        self.folder = parent / "log"
        # As bytes, because cocoex encodes text as ASCII, which not every path is.
        options = f'algorithm_name: {algorithm_id} result_folder: log outer_folder: "{parent}"'
        self._observer = cocoex.Observer("bbob", os.fsencode(options))

    def problems(self) -> list["ObservedProblem"]:
        return [ObservedProblem(self, instance) for instance in self.function.instances]

    @contextmanager
    def opened(self, instance: int, observed: bool) -> Iterator[CocoProblem]:
        """COCO ends a run in its log when the problem is freed."""
        problem = self._suites[instance].get_problem_by_function_dimension_instance(
            self.function.function,
            self.function.dimension,
            instance,
            self._observer if observed else None,
        )
        try:
            yield CocoProblem(problem)
        finally:
            problem.free()


class ObservedProblem(StatefulProblem):
    """One instance of an experiment. Each run on it gets its own entry in COCO's log."""

    def __init__(self, experiment: Experiment, instance: int) -> None:
        self._experiment, self._instance = experiment, instance
        self._is_noisy = SUITES[experiment.function.suite].is_noisy

    @property
    def box(self) -> Box:
        return Box.standard(self._experiment.function.dimension)

    @property
    def key(self) -> str:
        chosen = self._experiment.function
        return f"{chosen.suite} {chosen.function} {chosen.dimension} {self._instance}"

    @cached_property
    def least_value(self) -> float:
        """The true values of a noisy function are only known as precisions."""
        function = self._experiment.function.function
        return 0.0 if self._is_noisy else bbob_optimum(function, self._instance)

    def __call__(self, X: ArrayLike) -> Any:
        with self._experiment.opened(self._instance, observed=False) as problem:
            return problem(X)

    @contextmanager
    def one_run(self) -> Iterator[Probe]:
        with (
            self._experiment.opened(self._instance, observed=True) as problem,
            closing(_LoggedPrecision(self._experiment.folder)) as logged,
        ):

            def probe(point: Floats) -> tuple[float, float]:
                value = problem.value(point)
                return logged.precision() if self._is_noisy else value, value

            yield probe


class _LoggedPrecision:
    """cocoex tells the noise-free values of bbob-noisy to its log alone, so follow that."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._earlier = sum(file.stat().st_size for file in folder.glob("*/*.dat"))
        self._log: TextIO | None = None

    def precision(self) -> float:
        """The precision if the last evaluation reached one of COCO's fine targets, or else inf."""
        if self._log is None:  # the first evaluation makes the file
            (file,) = self._folder.glob("*/*.dat")
            self._log = file.open()
            self._log.seek(self._earlier)
        rows = [line.split() for line in self._log if not line.startswith("%")]
        return float(rows[-1][_PRECISION_FIELD]) if rows else math.inf

    def close(self) -> None:
        if self._log:
            self._log.close()
