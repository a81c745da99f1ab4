"""Call the user's function, and lose none of its values."""

import math
import reprlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import numpy as np
import pandas as pd

from bbselect.advice.box import Box
from bbselect.advice.design import MOST_FAILURES
from bbselect.advice.samples import sample_table, split
from bbselect.arrays import Floats
from bbselect.errors import InputError

Function = Callable[[Floats], Any]

_SAME_POINT = 1e-5  # in the study's box


def as_number(result: Any) -> float | None:
    """None unless the result is one real number, which an array may hold."""
    try:
        item = np.asarray(result).item()
        return None if isinstance(item, str | bytes) else float(item)
    except (TypeError, ValueError, OverflowError):
        return None


class Evaluations:
    """The values known so far. With a journal, each is on disk before the next is asked for."""

    def __init__(self, box: Box, known: list[pd.DataFrame], journal: Path | None) -> None:
        self._box, self._journal = box, journal
        self._rows = [
            np.append(point, value)
            for sample in known
            for point, value in zip(*split(sample), strict=True)
            if math.isfinite(value)  # a failure is tried again
        ]
        self.spent = 0
        self.failures: list[str] = []
        self.error: Exception | None = None  # the first that the function raised

    @property
    def sample(self) -> pd.DataFrame:
        rows = np.reshape(self._rows, (-1, self._box.dimension + 1))
        return sample_table(rows[:, :-1], rows[:, -1])

    def complete(self, f: Function, planned: Floats) -> None:
        """Evaluate what is not known of `planned_points`, until too many have failed."""
        known = self._box.to_study(split(self.sample)[0])
        times_known = np.array(
            [np.count_nonzero(np.abs(known - point).max(axis=1) < _SAME_POINT) for point in planned]
        )
        times_known[-1] -= 1  # the last point repeats the first
        missing = self._box.from_study(planned[times_known <= 0])
        tolerated = MOST_FAILURES * (len(self._rows) + len(missing))
        self._write(",".join(self.sample.columns), only_if_empty=True)
        for point in missing:
            row = np.append(point, self._value(f, point))
            self._rows.append(row)
            self._write(",".join(map(repr, row.tolist())))
            if len(self.failures) > tolerated:
                break

    @contextmanager
    def rescued(self) -> Iterator[None]:
        """Whatever ends the block early, such as Ctrl-C, takes the sample along."""
        try:
            yield
        except BaseException as interruption:
            interruption.sample = self.sample  # type: ignore[attr-defined]
            if self.spent:
                with NamedTemporaryFile("w", prefix="bbselect-", suffix=".csv", delete=False) as to:
                    self.sample.to_csv(to, index=False, lineterminator="\n")
                interruption.add_note(
                    f"The {len(self._rows)} evaluations so far are saved. "
                    f"To go on from them, pass sample={to.name!r}."
                )
            raise

    def _value(self, f: Function, point: Floats) -> float:
        self.spent += 1
        try:
            result = f(point.copy())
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

    def _write(self, line: str, only_if_empty: bool = False) -> None:
        if self._journal is None:
            return
        try:
            with self._journal.open("a", encoding="utf-8") as file:
                if not (only_if_empty and file.tell()):
                    file.write(line + "\n")
        except OSError as error:
            raise InputError(f"Cannot write to {self._journal}: {error.strerror}.") from error
