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
from bbselect.problems.protocol import Probe, StatefulProblem, coco_key

_PRECISION_FIELD = 2  # the position of the precision in a line of a .dat file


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
"""The kinds of suite that cannot be run, by a part of the suite's name."""


@dataclass(frozen=True)
class CocoFunction:
    """Some instances of one function in one dimension. COCO logs them to one set of files."""

    suite: str
    function: int
    dimension: int
    instances: Sequence[int]


class Experiment:
    """A series of runs on one function, which COCO's observer logs to `folder`.

    That folder is made in `parent`, which must be empty.
    """

    def __init__(self, function: CocoFunction, algorithm_id: str, parent: Path) -> None:
        import cocoex

        cocoex.log_level("warning")
        self.function = function
        # Each instance gets its own suite, because cocoex exits on a long list of instances. All
        # are made before the first run, because making one resets the noise of bbob-noisy.
        dimension = f"dimensions: {function.dimension}"
        self._suites = {
            instance: cocoex.Suite(function.suite, f"instances: {instance}", dimension)
            for instance in function.instances
        }
        self.folder = parent / "log"
        # The options are passed as bytes, because cocoex fails on a path that is not ASCII.
        options = f'algorithm_name: {algorithm_id} result_folder: log outer_folder: "{parent}"'
        self._observer = cocoex.Observer("bbob", os.fsencode(options))

    def problems(self) -> list["ObservedProblem"]:
        return [ObservedProblem(self, instance) for instance in self.function.instances]

    @contextmanager
    def opened(self, instance: int, observed: bool) -> Iterator[CocoProblem]:
        """Yield the problem of one instance. Freeing it afterwards ends the run in COCO's log."""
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
        return coco_key(chosen.suite, chosen.function, chosen.dimension, self._instance)

    @cached_property
    def least_value(self) -> float:
        """The optimal value. It is 0 for a noisy function, whose log gives only precisions."""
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
    """Reads the noise-free values of bbob-noisy from COCO's log, the only place that has them."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._earlier = sum(file.stat().st_size for file in folder.glob("*/*.dat"))
        self._log: TextIO | None = None

    def precision(self) -> float:
        """Return the last evaluation's precision if it reached a new target of COCO's, or inf."""
        if self._log is None:  # the first evaluation makes the file
            (file,) = self._folder.glob("*/*.dat")
            self._log = file.open()
            self._log.seek(self._earlier)
        rows = [line.split() for line in self._log if not line.startswith("%")]
        return float(rows[-1][_PRECISION_FIELD]) if rows else math.inf

    def close(self) -> None:
        if self._log:
            self._log.close()
