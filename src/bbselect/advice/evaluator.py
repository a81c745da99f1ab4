"""Spend the budget of `minimize`: call the function, record each value, and decide when to stop."""

import inspect
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from bbselect.advice.calls import Caller
from bbselect.advice.history import CHECK, History
from bbselect.advice.notices import ProgressLines
from bbselect.arrays import Floats
from bbselect.errors import InputError

if TYPE_CHECKING:
    from bbselect.advice.run_journal import RunJournal

Callback = Callable[..., Any]

_SUSPECT_FAILURES = 100  # after this many in a row, the best point is tried again


class Evaluator:
    """Evaluates batches of the user's points.

    Attributes:
        target_loss: The run ends once a loss is at most this.
        error: The first exception that the function raised.
        is_stopped: Whether the callback has raised `StopIteration`.
        is_out_of_order: Whether the function has come to fail everywhere, as in an outage.
    """

    def __init__(
        self,
        call: Caller,
        history: History,
        budget: int,
        target_loss: float,
        is_serial: bool,
        journal: "RunJournal | None",
        callback: Callback | None,
    ) -> None:
        self.history, self.budget, self.target_loss = history, budget, target_loss
        self.error: Exception | None = None
        self.is_stopped = self.is_out_of_order = False
        self.batches = self._failures_in_a_row = 0
        self._call, self._is_serial, self._journal = call, is_serial, journal
        self._callback, self._wants_result = callback, _wants_result(callback)
        # A function may be defined in only a small part of the box, which takes a while to find.
        self._patience = min(max(budget // 10, 30), 200)
        self.progress = ProgressLines(history, budget)

    @property
    def is_over(self) -> bool:
        history = self.history
        return (
            history.count >= self.budget
            or history.best_loss <= self.target_loss
            or self.is_stopped
            or self.is_out_of_order
            or (history.best_loss == math.inf and history.count >= self._patience)
        )

    def evaluate(self, points: Floats, solver: str) -> list[float]:
        """Return the values, with NaN for a failure. A batch that ends the run may be cut short."""
        history, journal = self.history, self._journal
        if len(points) > (left := self.budget - history.count):
            points = points[:left]
        values: list[Any] = [None] * len(points)
        try:
            for row, outcome in self._call(points):
                values[row] = value = self._value_of(outcome)
                self._failures_in_a_row = self._failures_in_a_row + 1 if value != value else 0
                if journal:
                    journal.add(points[row], value, solver)
                is_hopeless = self._failures_in_a_row == history.count + row + 1 >= self._patience
                if self._is_serial and (is_hopeless or history.sign * value <= self.target_loss):
                    break
        finally:
            if None in values:
                points = points[[value is not None for value in values]]
                values = [value for value in values if value is not None]
            history.add(points, values, solver)
        self.batches += 1
        self.progress.update(solver)
        if self._callback and history.best_loss < math.inf:
            self._call_back(self._callback)
        is_suspect = self._failures_in_a_row >= _SUSPECT_FAILURES and history.best_loss < math.inf
        if is_suspect and not self.is_over:
            self._failures_in_a_row = 0
            self.is_out_of_order = math.isnan(self.evaluate(history.best_point[None], CHECK)[0])
        return values

    def unrecorded(self, point: Floats) -> float:
        """Evaluate one point, and leave it to the caller to count and record it."""
        ((_, outcome),) = self._call(point[None])
        return self._value_of(outcome)

    def raise_if_all_failed(self) -> None:
        if self.history.best_loss < math.inf:
            return
        first = np.array2string(self.history.arrays(1)[0][0], separator=", ")
        failed = f"f failed at all {self.history.count:,} points that were tried, first at {first}."
        if self.error is None:
            raise InputError(f"{failed} It returned NaN or an infinity.")
        self.error.add_note(failed)
        raise self.error

    def _value_of(self, outcome: float | Exception) -> float:
        if isinstance(outcome, float):
            return outcome if -math.inf < outcome < math.inf else math.nan
        if self.error is None:
            self.error = outcome
        return math.nan

    def _call_back(self, callback: Callback) -> None:
        try:
            if self._wants_result:
                callback(intermediate_result=self.history.result(nit=self.batches))
            else:
                callback(self.history.best_point.copy())
        except StopIteration:
            self.is_stopped = True


def _wants_result(callback: Callback | None) -> bool:
    """SciPy tells its two kinds of callback apart by the name of their parameter."""
    if callback is None:
        return False
    try:
        return set(inspect.signature(callback).parameters) == {"intermediate_result"}
    except ValueError:  # some built-in functions have no signature
        return False
