"""Run an optimizer on a plain function, and see every point that it asks for."""

import numpy as np

from bbselect.problems.box import Box
from bbselect.problems.protocol import ProblemLike
from bbselect.running.driver import run
from bbselect.running.recorders import HittingTimes
from bbselect.running.targets import FINAL_TARGET


class Watched(ProblemLike):
    """A function on the standard box. It sees points outside as they are, unlike a `Problem`."""

    key = "watched"

    def __init__(self, function, dimension):
        self._function, self._dimension, self.points = function, dimension, []

    @property
    def box(self):
        return Box.standard(self._dimension)

    def __call__(self, X):
        self.points.extend(X.copy())
        return [self._function(point) for point in X.copy()]


def drive(optimizer, function, dimension, budget, seeds):
    """The runs' `HittingTimes`, with their `evaluations`, and the points (n, d) of all runs.

    The function's values count as precisions, so a run ends early if one reaches 1e-8.
    """
    problem, hits = Watched(function, dimension), HittingTimes(len(seeds), budget)
    hits.evaluations = run(problem, optimizer, budget, seeds, [hits], FINAL_TARGET)
    return hits, np.array(problem.points)
