"""Call the user's function, and lose none of its values."""

import math
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from tempfile import NamedTemporaryFile

import numpy as np
import pandas as pd

from bbselect.advice.calls import Function
from bbselect.advice.design import MOST_FAILURES
from bbselect.advice.journal import Journal
from bbselect.advice.resolution import probe_points, probe_size
from bbselect.advice.same_function import check_same_function
from bbselect.advice.samples import sample_table, split
from bbselect.arrays import Floats
from bbselect.problems.box import Box
from bbselect.problems.protocol import as_number

_SAME_POINT = 1e-5  # in the study's box


class Evaluations:
    """The values known so far. With a journal, each is on disk before the next is asked for."""

    def __init__(
        self, f: Function, box: Box, known: list[pd.DataFrame], journal: Journal | None
    ) -> None:
        self._f, self._box, self._known, self._journal = f, box, known, journal
        self._rows = [
            np.append(point, value)
            for sample in known
            for point, value in zip(*split(sample), strict=True)
            if math.isfinite(value)  # a failure is tried again
        ]
        self._rows_given = len(self._rows)
        self.spent = 0
        self.failures: list[str] = []
        self.error: Exception | None = None  # the first that the function raised

    @property
    def sample(self) -> pd.DataFrame:
        rows = np.reshape(self._rows, (-1, self._box.dimension + 1))
        return sample_table(rows[:, :-1], rows[:, -1])

    def complete(self, planned: Floats, most: int, maximize: bool) -> None:
        """Evaluate the `planned_points` that are not known, and probe around the best of them.

        It makes at most `most` calls, and stops early when too many have failed.
        """
        if self._journal:
            self._journal.begin()
        checks = [check_same_function(sample, self._value, self._box) for sample in self._known]
        self._rows += chain.from_iterable(checks)
        missing = planned[np.isnan(self._values_near(planned))]
        reserve = probe_size(self._box.dimension)
        tolerated = MOST_FAILURES * (len(self._rows) + len(missing) + reserve)
        for point in self._box.from_standard(missing[: most - self.spent - reserve]):
            self._record(point)
            if len(self.failures) > tolerated:
                return
        losses = self._values_near(planned) * (-1 if maximize else 1)
        if not np.isnan(losses).all():
            self._probe(self._box.from_standard(planned[np.nanargmin(losses)]))

    def _probe(self, anchor: Floats) -> None:
        known = set(map(tuple, split(self.sample)[0]))
        missing = [point for point in probe_points(anchor, self._box) if tuple(point) not in known]
        if missing:
            for point in [anchor, *missing]:
                self._record(point)

    def _values_near(self, planned: Floats) -> Floats:
        """The first known value at each point of the study's box, or NaN."""
        points, values = split(self.sample.dropna())
        points = self._box.to_standard(points)
        # Far from the origin, the box's own coordinates cannot hold a planned point exactly.
        planned = self._box.to_standard(self._box.from_standard(planned))
        matches = (values[np.abs(points - point).max(axis=1) < _SAME_POINT] for point in planned)
        return np.array([match[0] if len(match) else math.nan for match in matches])

    def _record(self, point: Floats) -> None:
        row = np.append(point, self._value(point))
        self._rows.append(row)
        if self._journal:
            self._journal.add(row)

    @contextmanager
    def rescued(self) -> Iterator[None]:
        """Whatever ends the block early, such as Ctrl-C, takes the sample along."""
        try:
            yield
        except BaseException as interruption:
            interruption.sample = self.sample  # type: ignore[attr-defined]
            if len(self._rows) > self._rows_given:
                with NamedTemporaryFile("w", prefix="bbselect-", suffix=".csv", delete=False) as to:
                    self.sample.to_csv(to, index=False, lineterminator="\n")
                interruption.add_note(
                    f"The {len(self._rows)} evaluations so far are saved. "
                    f"To go on from them, pass sample={to.name!r}."
                )
            raise

    def _value(self, point: Floats) -> float:
        self.spent += 1
        try:
            result = self._f(point.copy())
        except Exception as error:
            self.error = self.error or error
            failure = f"raised {error!r}"
        else:
            value = as_number(result)
            if value is not None and math.isfinite(value):
                return value
            failure = f"returned {reprlib.repr(result) if value is None else value}"
        self.failures.append(f"at {np.array2string(point, precision=4)} f {failure}")
        return math.nan
