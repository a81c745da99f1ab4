"""One run on a problem of cocoex: what the optimizer sees, and COCO's measure of its progress.

Each class is a `Probe` for one kind of suite. Those for integers, constraints and two objectives
add their outliers themselves, because the driver's are for one value of real variables.
"""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from bbselect.arrays import Floats
from bbselect.problems.foreign import bbob_optimum, countable
from bbselect.problems.hypervolume import HypervolumeIndicator
from bbselect.problems.kinds import Shape
from bbselect.problems.outliers import Outliers, disturb

_BBOB_INSTANCE = re.compile(r"bbob_f(\d+)_i(\d+)")
_SECOND_OBJECTIVE_SHIFT = 1.001  # COCO adds this to x1, to seed the second objective's outliers


class ContinuousProbe:
    """Measures the value itself, or else the precision that `logged` reads from COCO's log."""

    def __init__(self, problem: Any, logged: Callable[[], float] | None) -> None:
        self._problem, self._logged = problem, logged

    def __call__(self, point: Floats) -> tuple[float, float]:
        value = float(self._problem(countable(point)))
        return self._logged() if self._logged else value, value


class MixedIntegerProbe:
    """Rounds the integer variables. COCO's log gives the precision, as it hides the optimum."""

    def __init__(
        self, problem: Any, logged: Callable[[], float], outliers: Outliers, shows_integers: bool
    ) -> None:
        self._problem, self._logged, self._outliers = problem, logged, outliers
        count, dimension = problem.number_of_integer_variables, problem.dimension
        self._lowest, self._highest = problem.lower_bounds[:count], problem.upper_bounds[:count]
        is_integer = np.arange(dimension) < count
        own = Shape(
            problem.lower_bounds, problem.upper_bounds, problem.initial_solution, is_integer
        )
        self.shape = own if shows_integers else Shape.standard(dimension)

    def __call__(self, point: Floats) -> tuple[float, float]:
        point, count = countable(point).copy(), len(self._lowest)
        point[:count] = np.floor(point[:count] + 0.5).clip(self._lowest, self._highest)
        values = np.array([self._problem(point)])
        if self._outliers.level:
            # COCO seeds outliers with the first two variables, which here have as few as four
            # combinations. The last two include a real one.
            values = _disturbed(self._outliers, point[None, -2:], values)
        return self._logged(), values[0]


class ConstrainedProbe:
    """COCO's log gives the precision with the violation, as it hides the least feasible value."""

    def __init__(self, problem: Any, logged: Callable[[], float], outliers: Outliers) -> None:
        self._problem, self._logged, self._outliers = problem, logged, outliers
        self.shape = Shape.standard(problem.dimension)._replace(
            x0=np.array(problem.initial_solution),
            number_of_constraints=problem.number_of_constraints,
        )

    def __call__(self, point: Floats) -> tuple[float, float]:
        values = np.array([self._problem(countable(point))])
        if self._outliers.level:
            values = _disturbed(self._outliers, point[None], values)
        return self._logged(), values[0]

    def constraints(self, point: Floats) -> Floats:
        values = np.array(self._problem.constraint(countable(point)))
        if not self._outliers.level:
            return values
        # COCO seeds a constraint's outliers with x1 or x2 in turn, and with its own value.
        seeds = np.column_stack([np.resize(point[:2], len(values)), values])
        return _disturbed(self._outliers, seeds, values)


class BiObjectiveProbe:
    """Measures how far the hypervolume of all points so far falls short of a reference value.

    Attributes:
        values: The two values that the optimizer sees at the latest point.
    """

    def __init__(self, problem: Any, reference_value: float, outliers: Outliers) -> None:
        self._problem, self._reference_value, self._outliers = problem, reference_value, outliers
        # The problem's name consists of those of its two BBOB instances.
        parts = _BBOB_INSTANCE.findall(problem.name)
        self._ideal = np.array([bbob_optimum(*map(int, part)) for part in parts])
        self._extent = problem.largest_fvalues_of_interest - self._ideal
        self._indicator = HypervolumeIndicator()
        self.shape = Shape.standard(problem.dimension)._replace(number_of_objectives=2)
        self.values = np.full(2, math.nan)

    def __call__(self, point: Floats) -> tuple[float, float]:
        self.values = np.array(self._problem(countable(point)))
        self._indicator.add(*((self.values - self._ideal) / self._extent).tolist())
        if self._outliers.level:
            seeds = np.array([point[:2], point[:2]])
            seeds[1, 0] += _SECOND_OBJECTIVE_SHIFT
            self.values = _disturbed(self._outliers, seeds, self.values)
        return self._reference_value - self._indicator.value, self.values[0]


def _disturbed(outliers: Outliers, seeds: Floats, values: Floats) -> Floats:
    """Add outliers to values (n,). The first two columns of `seeds` (n, d) decide on each."""
    seen = np.empty(len(values))
    disturb(outliers, np.ascontiguousarray(seeds), values, seen)
    return seen
