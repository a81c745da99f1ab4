"""The evaluations of one search, and the result that is made of them."""

import math
from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.optimize import OptimizeResult

from bbselect.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd

CHECK = "check"  # the solver of an evaluation that repeats an earlier one, to recognise f


class History:
    """Every evaluation in order, and the best one. A loss is a value signed so that less is better.

    The arrays grow as they are filled, so a large budget costs nothing until it is used.
    """

    def __init__(self, dimension: int, maximize: bool) -> None:
        self.sign = -1.0 if maximize else 1.0
        self.count = self.failures = 0
        self.best_loss, self.best_point = math.inf, np.full(dimension, np.nan)
        self._points, self._values, self._solvers = array("d"), array("d"), array("B")
        self._codes: dict[str, int] = {}

    def add(self, points: Floats, values: Sequence[float], solver: str) -> None:
        """Record points (n, d) that one solver chose. NaN marks a failure."""
        code = self._codes.setdefault(solver, len(self._codes))
        self._points.frombytes(points.tobytes())
        for row, value in enumerate(values):
            self._values.append(value)
            self._solvers.append(code)
            if self.sign * value < self.best_loss:
                self.best_loss, self.best_point = self.sign * float(value), points[row].copy()
            elif value != value:
                self.failures += 1
        self.count += len(values)

    def arrays(self, count: int) -> tuple[Floats, Floats]:
        """Return a copy of the first points (count, d) and their values."""
        dimension = len(self.best_point)
        points = np.frombuffer(self._points[: count * dimension]).reshape(count, dimension)
        return points, np.frombuffer(self._values[:count])

    def table(self, count: int) -> "pd.DataFrame":
        import pandas as pd  # it is slow to import, and most programs never ask for the table

        points, values = self.arrays(count)
        names = [f"x{axis + 1}" for axis in range(points.shape[1])]
        index = pd.RangeIndex(1, count + 1, name="evaluation")
        solvers = pd.Categorical.from_codes(self._solvers[:count], pd.Index(list(self._codes)))
        best = self.sign * np.fmin.accumulate(self.sign * values)
        table = pd.DataFrame(points, index, names, copy=False)
        return table.assign(y=values, best=best, solver=solvers)

    def result(self, **fields: Any) -> "Result":
        fun = self.sign * self.best_loss if self.best_loss < math.inf else math.nan
        x = self.best_point.copy()
        result = Result(x=x, fun=fun, nfev=self.count, nfail=self.failures, **fields)
        object.__setattr__(result, "_source", self)  # an attribute, which is not listed as a key
        return result


class Result(OptimizeResult):
    """SciPy's result type, with a `history` that is made when it is first read."""

    @cached_property
    def history(self) -> "pd.DataFrame":
        return self._source.table(self.nfev)

    def __missing__(self, key: str) -> Any:
        if key != "history":
            raise KeyError(key)
        return self.history
