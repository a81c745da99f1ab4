"""A CSV file that gets each value of a function as it arrives, so that a later call can resume."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from bbselect.advice.design import is_design_point
from bbselect.advice.resolution import probe_points
from bbselect.advice.samples import read_sample, sample_table, split
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.problems.box import Box


def read_bytes(path: Path) -> bytes:
    """Return the content of a journal, which is empty if the file does not exist yet."""
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


@contextmanager
def appending_to(path: Path) -> Iterator[BinaryIO]:
    """Open a journal at its end. After the block, what was written survives a kill."""
    try:
        with path.open("ab") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}.") from error


@dataclass(frozen=True)
class Journal:
    """The journal of `recommend`."""

    path: Path
    box: Box

    def read(self) -> list[pd.DataFrame]:
        """Return the entries, and refuse a file that `recommend` did not write for this box.

        The header does not tell, since anybody may name columns x1, x2 and y, but the points do.
        """
        content = read_bytes(self.path)
        lines = content.splitlines()
        if lines and (lines[0] != self._header.encode() or not content.endswith(b"\n")):
            raise InputError(
                f"{self.path} is not a whole journal with the header {self._header}. "
                "Mend it, or name another."
            )
        if len(lines) <= 1:
            return []
        entries = read_sample(self.path)
        points = split(entries)[0]
        is_planned = is_design_point(points, self.box)
        steps = probe_points(points[is_planned], self.box).reshape(-1, self.box.dimension)
        if not set(map(tuple, points[~is_planned])) <= set(map(tuple, steps)):
            raise InputError(
                f"{self.path} is not a journal of this box: it has points that `recommend` does "
                "not choose there. Name a new file as the journal. If these are values of this "
                "function inside the box, you can pass the file as `sample=`."
            )
        return [entries]

    def begin(self) -> None:
        """Write the header of a new journal, which shows that the file can be written."""
        self._append(self._header, only_if_empty=True)

    def add(self, row: Floats) -> None:
        self._append(",".join(map(repr, row.tolist())))

    @property
    def _header(self) -> str:
        return ",".join(sample_table(self.box.lower[None], self.box.lower[:1]).columns)

    def _append(self, line: str, only_if_empty: bool = False) -> None:
        with appending_to(self.path) as file:
            if not (only_if_empty and file.tell()):
                file.write(f"{line}\n".encode())
