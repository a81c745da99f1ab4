"""COCO's own suites, evaluated and logged by cocoex."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import numpy as np
from numpy.typing import ArrayLike

from bbselect.problems.box import Box
from bbselect.problems.coco_probes import (
    BiObjectiveProbe,
    ConstrainedProbe,
    ContinuousProbe,
    MixedIntegerProbe,
)
from bbselect.problems.foreign import CocoProblem, bbob_optimum
from bbselect.problems.kinds import BI_OBJECTIVE, CONSTRAINED, CONTINUOUS, MIXED_INTEGER, Kind
from bbselect.problems.outliers import NO_OUTLIERS, Outliers
from bbselect.problems.protocol import Probe, StatefulProblem, coco_key

_PRECISION_FIELD = 2  # the position of the precision in a line of a .dat file
_REFERENCE_VALUE = re.compile(r"reference value = (\S+)")
_USUAL_DIMENSIONS = (2, 3, 5, 10, 20, 40)


@dataclass(frozen=True)
class Suite:
    functions: range
    dimensions: tuple[int, ...] = _USUAL_DIMENSIONS
    kind: Kind = CONTINUOUS
    is_noisy: bool = False
    instance_count: int | None = None


SUITES = {
    "bbob": Suite(range(1, 25)),
    "bbob-noisy": Suite(range(101, 131), is_noisy=True),
    "bbob-largescale": Suite(range(1, 25), (20, 40, 80, 160, 320, 640)),
    "bbob-boxed": Suite(range(1, 25)),
    "bbob-mixint": Suite(range(1, 25), (5, 10, 20, 40, 80, 160), MIXED_INTEGER),
    "bbob-constrained": Suite(range(1, 55), kind=CONSTRAINED),
    # COCO has reference values for ten instances. For later ones it puts 1, which none can reach.
    "bbob-biobj": Suite(range(1, 56), kind=BI_OBJECTIVE, instance_count=10),
}


def kind_of_suite(name: str) -> Kind:
    """Return the kind of any suite's problems. Only COCO has suites that are not continuous."""
    return SUITES[name].kind if name in SUITES else CONTINUOUS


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
        options = f'algorithm_name: {algorithm_id} result_folder: log outer_folder: "{parent}"'
        observer = "bbob"
        if kind_of_suite(function.suite) == BI_OBJECTIVE:
            # The list of all non-dominated points would be many times larger than the rest.
            observer, options = "bbob-biobj", f"log_nondominated: none {options}"
        # The options are passed as bytes, because cocoex fails on a path that is not ASCII.
        self._observer = cocoex.Observer(observer, os.fsencode(options))

    def problems(self, shows_integers: bool = False) -> list["ObservedProblem"]:
        return [ObservedProblem(self, it, shows_integers) for it in self.function.instances]

    @contextmanager
    def opened(self, instance: int, observed: bool) -> Iterator[Any]:
        """Yield cocoex's problem. Freeing it afterwards ends the run in COCO's log."""
        problem = self._suites[instance].get_problem_by_function_dimension_instance(
            self.function.function,
            self.function.dimension,
            instance,
            self._observer if observed else None,
        )
        try:
            yield problem
        finally:
            problem.free()


class ObservedProblem(StatefulProblem):
    """One instance of an experiment. Each run on it gets its own entry in COCO's log.

    With `shows_integers`, an optimizer knows which variables are integers, and works in the
    problem's own coordinates. Otherwise each integer value has an equal part of the standard box.

    Attributes:
        final_precisions: Each run's exact last precision, if its progress was read from the log.
    """

    def __init__(self, experiment: Experiment, instance: int, shows_integers: bool) -> None:
        self._experiment, self._instance = experiment, instance
        self._shows_integers = shows_integers
        suite = SUITES[experiment.function.suite]
        self.kind, self._is_noisy = suite.kind, suite.is_noisy
        self.final_precisions: list[float] = []

    @cached_property
    def box(self) -> Box:
        """The box that the driver maps points to. It leaves those of the standard box unchanged."""
        if self.kind != MIXED_INTEGER or self._shows_integers:
            return Box.standard(self._experiment.function.dimension)
        with self._experiment.opened(self._instance, observed=False) as problem:
            margin = 0.5 * (np.arange(problem.dimension) < problem.number_of_integer_variables)
            return Box(problem.lower_bounds - margin, problem.upper_bounds + margin)

    @property
    def key(self) -> str:
        chosen = self._experiment.function
        return coco_key(chosen.suite, chosen.function, chosen.dimension, self._instance)

    @cached_property
    def least_value(self) -> float:
        """The optimal value. It is 0 where progress is measured as a precision from the start."""
        if self._is_noisy or self.kind != CONTINUOUS:
            return 0.0
        return bbob_optimum(self._experiment.function.function, self._instance)

    def __call__(self, X: ArrayLike) -> Any:
        with self._experiment.opened(self._instance, observed=False) as problem:
            return CocoProblem(problem)(X)

    @contextmanager
    def one_run(self, outliers: Outliers = NO_OUTLIERS) -> Iterator[Probe]:
        """Yield the probe of a new run. Only a problem that is not continuous adds `outliers`."""
        with closing(_LoggedPrecision(self._experiment.folder)) as logged:
            with self._experiment.opened(self._instance, observed=True) as problem:
                yield self._probe(problem, logged, outliers)
            if logged.is_open:  # Ending the run has added a line with its best precision.
                self.final_precisions.append(logged())

    def _probe(self, problem: Any, logged: "_LoggedPrecision", outliers: Outliers) -> Probe:
        if self.kind == MIXED_INTEGER:
            return MixedIntegerProbe(problem, logged, outliers, self._shows_integers)
        if self.kind == CONSTRAINED:
            return ConstrainedProbe(problem, logged, outliers)
        if self.kind == BI_OBJECTIVE:
            return BiObjectiveProbe(problem, self._reference_value, outliers)
        return ContinuousProbe(problem, logged if self._is_noisy else None)

    @cached_property
    def _reference_value(self) -> float:
        """The best known hypervolume. cocoex gives it only in the log of a finished run."""
        alone = replace(self._experiment.function, instances=[self._instance])
        with TemporaryDirectory() as scratch:
            trial = Experiment(alone, "trial", Path(scratch))
            with trial.opened(self._instance, observed=True) as problem:
                problem(problem.initial_solution)
            (log,) = trial.folder.glob("*/*_hyp.dat")
            return float(_REFERENCE_VALUE.findall(log.read_text())[0])


class _LoggedPrecision:
    """Reads a run's precision from COCO's log, where that is the only place that has it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._earlier = sum(file.stat().st_size for file in folder.glob("*/*.dat"))
        self._log: TextIO | None = None
        self._precision = math.inf

    @property
    def is_open(self) -> bool:
        return self._log is not None

    def __call__(self) -> float:
        """Return the precision with which the run last reached a new target of COCO's."""
        if self._log is None:  # the first evaluation makes the file
            (file,) = self._folder.glob("*/*.dat")
            self._log = file.open()
            self._log.seek(self._earlier)
        for line in self._log:
            if not line.startswith("%"):
                self._precision = float(line.split()[_PRECISION_FIELD])
        return self._precision

    def close(self) -> None:
        if self._log:
            self._log.close()
