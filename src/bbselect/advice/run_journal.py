"""The journal of `minimize`: a CSV file with a line for each evaluation.

The same settings and values give the same run, so a run resumes by starting again and looking its
points up. The last column identifies the box and the settings. It tells which lines will replay.
"""

import math
from collections import defaultdict
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from bbselect.advice.history import CHECK, History
from bbselect.advice.journal import appending_to, read_bytes
from bbselect.advice.samples import sample_table
from bbselect.advice.space import Space
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint


class RunJournal:
    """Reading changes nothing. The file is first written by `begin`.

    Attributes:
        points, values: All evaluations in the file.
        earlier: How many of them, from the top, were made with other settings.
    """

    def __init__(self, path: Path, space: Space, settings: str) -> None:
        self._path, self._space = path, space
        self._box_id = fingerprint(space.lower + 0.0, space.upper + 0.0)[:8]  # -0.0 is 0.0
        self._run_id = f"{self._box_id}-{settings[:8]}"
        names = [f"x{axis + 1}" for axis in range(space.dimension)]
        self._header = ",".join([*names, "y", "solver", "run"])

        content = read_bytes(path)
        self._size = content.rfind(b"\n") + 1  # a kill may have cut the last line short
        lines = content[: self._size].decode("utf-8-sig", errors="replace").splitlines()
        if lines[0] != self._header if lines else not self._header.encode().startswith(content):
            raise InputError(
                f"{path} is not a journal of `minimize` with {space.dimension} coordinate(s). Name "
                "a new file. If it holds values of this function, you can pass it as `sample=`."
            )
        entries = {number: line for number, line in enumerate(lines[1:], 2) if line.strip()}
        numbers, self._solvers, run_ids = self._parse(entries)
        if np.isnan(numbers[:, -1]).all():  # f has never worked, and may be mended by now
            numbers, self._solvers, run_ids, self._size = numbers[:0], [], [], 0
        self.points, self.values = numbers[:, :-1], numbers[:, -1]
        self._line_numbers = list(entries)[: len(numbers)]
        self.earlier = len(run_ids)
        while self.earlier and run_ids[self.earlier - 1] == self._run_id:
            self.earlier -= 1

    @property
    def table(self) -> pd.DataFrame:
        """The evaluations by line number, for messages."""
        table = sample_table(self.points, self.values)
        table.index = pd.Index(self._line_numbers, name="line")
        table.attrs["source"] = str(self._path)
        return table

    def fill(self, history: History) -> None:
        first = 0
        for solver, rows in groupby(self._solvers):
            end = first + len(list(rows))
            history.add(self.points[first:end], self.values[first:end].tolist(), solver)
            first = end

    @property
    def before_search(self) -> int:
        """How many evaluations precede the first one that this run's search asked for."""
        rows = range(self.earlier, len(self.values))
        return next((row for row in rows if self._solvers[row] != CHECK), len(self.values))

    def values_to_replay(self) -> dict[bytes, list[float]]:
        """Return this run's values by their point's bytes. Those of one point are latest first."""
        values = defaultdict(list)
        for row in reversed(range(self.earlier, len(self.values))):
            if self._solvers[row] != CHECK:
                values[self.points[row].tobytes()].append(self.values.item(row))
        return dict(values)

    def check_writable(self) -> None:
        with appending_to(self._path):
            pass

    def begin(self) -> None:
        """Remove a line that was cut short, and write the header of a new journal."""
        with appending_to(self._path) as file:
            file.truncate(self._size)
            if not self._size:
                file.write(f"{self._header}\n".encode())

    def add(self, point: Floats, value: float, solver: str) -> None:
        cells = [*map(repr, point.tolist()), repr(value), solver, self._run_id]
        with appending_to(self._path) as file:
            file.write(f"{','.join(cells)}\n".encode())

    def _parse(self, lines: dict[int, str]) -> tuple[Floats, list[str], list[str]]:
        numbers = np.empty((len(lines), self._space.dimension + 1))
        solvers, run_ids = [], []
        for row, (number, line) in enumerate(lines.items()):
            try:
                *cells, value, solver, run_id = line.split(",")
                numbers[row] = np.reshape([*map(float, cells), float(value)], numbers.shape[1])
                is_whole = not math.isinf(numbers[row, -1])
            except ValueError:
                is_whole = False
            if not is_whole:
                raise InputError(
                    f"{self._path}, line {number} is damaged. Mend or remove that line, or name a "
                    "new journal."
                )
            if not run_id.startswith(self._box_id):
                raise InputError(
                    f"{self._path} is a journal of another box. Name a new file as the journal. If "
                    "its points lie inside this box, you can pass it as `sample=`."
                )
            solvers.append(solver)
            run_ids.append(run_id)
        self._space.inside(str(self._path), numbers[:, :-1])
        return numbers, solvers, run_ids
