"""The objectives of problems with constraints, and of problems with two objectives."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.problems.coco_probes import BiObjectiveProbe, ConstrainedProbe, MixedIntegerProbe
from bbselect.problems.kinds import Shape
from bbselect.problems.protocol import Kernel, Probe
from bbselect.running.evaluation import Workspace
from bbselect.running.objective import CountingObjective

Evaluation = tuple[Kernel, Callable[[], AbstractContextManager[Kernel]], Workspace]
"""The arguments with which a `CountingObjective` evaluates and counts."""


def objective_for(evaluation: Evaluation, probe: Probe | None, dimension: int) -> CountingObjective:
    """Return the objective of one run, for any kind of problem."""
    if isinstance(probe, ConstrainedProbe):
        return ConstrainedObjective(evaluation, probe)
    if isinstance(probe, BiObjectiveProbe):
        return BiObjective(evaluation, probe)
    shape = probe.shape if isinstance(probe, MixedIntegerProbe) else Shape.standard(dimension)
    return CountingObjective(*evaluation, shape)


class ConstrainedObjective(CountingObjective):
    """As in COCO, evaluating all constraints at one point counts as one evaluation."""

    def __init__(self, evaluation: Evaluation, probe: ConstrainedProbe) -> None:
        super().__init__(*evaluation, probe.shape)
        self._probe, self._runtime = probe, 0

    @property
    def runtime(self) -> int:
        """COCO's log of a run ends with its last evaluation of the objective."""
        return self._runtime

    def constraints(self, X: ArrayLike) -> Floats:
        """Return the m constraints at a point, or (n, m) of a population. Feasible is at most 0."""
        return _by_point(self._constraints_at, self._checked(X), self.number_of_constraints)

    def _constraints_at(self, point: Floats) -> Floats:
        progress = self._workspace.progress
        progress.allowed[0] = self._allowed() - 1
        progress.evaluations[0] += 1
        return self._probe.constraints(point)

    def _evaluate(self, size: int) -> int:
        counted = super()._evaluate(size)
        self._runtime = self.evaluations
        return counted


class BiObjective(CountingObjective):
    """Returns the two values of a point, or (n, 2) of a population. A point counts once."""

    def __init__(self, evaluation: Evaluation, probe: BiObjectiveProbe) -> None:
        super().__init__(*evaluation, probe.shape)
        self._probe = probe

    def __call__(self, X: ArrayLike) -> Floats:
        return _by_point(self._values_at, self._checked(X), self.number_of_objectives)

    def _values_at(self, point: Floats) -> Floats:
        self.at_point(point)
        return self._probe.values


def _by_point(evaluate: Callable[[Floats], Floats], points: Floats, width: int) -> Floats:
    if points.ndim == 1:
        return evaluate(points)
    return np.reshape(list(map(evaluate, points)), (len(points), width))
