"""COCO's own suites, evaluated, disturbed and logged by cocoex."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from bbselect.arrays import Floats
from bbselect.problems.outliers import Outliers

_FAR_OUTSIDE = 1e6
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

    def __init__(
        self, function: CocoFunction, outliers: Outliers, algorithm_id: str, parent: Path
    ) -> None:
        import cocoex

        cocoex.log_level("warning")
        self._function, self._outliers = function, outliers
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

    @contextmanager
    def run(
        self, instance: int, final_target: float
    ) -> Iterator[Callable[[Floats], tuple[float, float]]]:
        """A probe for one run. Past the final target it evaluates, and so logs, nothing more."""
        problem = self._suites[instance].get_problem_by_function_dimension_instance(
            self._function.function, self._function.dimension, instance, self._observer
        )
        meter: _KnownOptimum | _LoggedPrecision = (
            _LoggedPrecision(self.folder)
            if SUITES[self._function.suite].is_noisy
            else _KnownOptimum(self._function.function, instance)
        )
        try:
            with closing(meter):
                yield _Probe(problem, meter, self._outliers, final_target)
        finally:
            problem.free()


class _Probe:
    def __init__(
        self, problem: Any, meter: Callable[[float], float], outliers: Outliers, final: float
    ) -> None:
        from cocoex.noiser import Noisifier

        self._problem, self._meter, self._final_target = problem, meter, final
        self._precision = math.inf
        p_subtract = outliers.level * outliers.good_share
        noisifier = Noisifier(p_add=outliers.level - p_subtract, p_subtract=p_subtract)
        self._disturbed = noisifier.noisify(self._measure)

    def __call__(self, point: Floats) -> tuple[float, float]:
        if self._precision <= self._final_target:
            return math.inf, math.inf
        if not np.isfinite(point).all():  # COCO would not count it as an evaluation, and we do
            point = np.full(len(point), _FAR_OUTSIDE)
        observed = self._disturbed(point)
        return self._precision, observed

    def _measure(self, point: Floats) -> float:
        value = float(self._problem(point))
        self._precision = self._meter(value)
        return value


class _KnownOptimum:
    """The noiseless suites share BBOB's optimal values, which do not depend on the dimension."""

    def __init__(self, function: int, instance: int) -> None:
        from cocoex import BareProblem

        self._optimum = BareProblem("bbob", function, 2, instance).best_value()

    def __call__(self, value: float) -> float:
        return value - self._optimum

    def close(self) -> None:
        pass


class _LoggedPrecision:
    """cocoex tells the noise-free values of bbob-noisy to its log alone, so follow that."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._earlier = sum(file.stat().st_size for file in folder.glob("*/*.dat"))
        self._log: TextIO | None = None

    def __call__(self, value: float) -> float:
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
