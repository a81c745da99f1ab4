"""What the logs of COCO and of IOHexperimenter have in common.

Both consist of index files, which list the runs, and of data files. A data file holds the runs on
one function in one dimension. Each run begins with a header line, followed by rows of numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.running.targets import FINAL_TARGET

COCO_INDEX, IOH_INDEX = "*.info", "IOHprofiler_*.json"
UNKNOWN_INSTANCE = -1
LEAST_PRECISION = -FINAL_TARGET  # rounding can put a value slightly below the optimum
RESTORE = "Restore the file, or run that part of the experiment again."


@dataclass(frozen=True)
class LoggedRun:
    index_file: Path
    data_file: Path
    suite: str
    algorithm: str
    description: str  # what the log says about the optimizer besides its name
    dimension: int
    function: int
    function_name: str
    instance: int
    evaluations: int
    precision: float
    hitting_times: Floats  # for each of the suite's recorded targets
    skips_improvements: bool = False  # if so, the hitting times are only upper bounds


def is_log(file: Path) -> bool:
    return any(map(file.match, (COCO_INDEX, IOH_INDEX, "*.dat", "*.tdat")))


def read_text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def read_data_file(file: Path, columns_of: Callable[[str], Sequence[int] | None]) -> list[Floats]:
    """Read an array of shape (rows, columns) for each run that has any rows.

    `columns_of` takes a line. For a header it returns the positions of the columns to read.
    For a row of numbers it returns None.
    """
    if not file.is_file():
        raise InputError(f"{file} is missing, though an index file lists it. {RESTORE}")
    runs: list[list[list[float]]] = []
    columns: Sequence[int] = ()
    width = 0
    for number, line in enumerate(read_text(file).splitlines(keepends=True), 1):
        if not (fields := line.split()):
            continue
        if (header := columns_of(line)) is not None:
            columns, width = header, 0
            runs.append([])
            continue
        if len(fields) < width and not line.endswith("\n"):
            raise InputError(f"{file} is cut short in line {number}. {RESTORE}")
        width = len(fields)
        try:
            runs[-1].append([_number(fields[place]) for place in columns])
        except (IndexError, ValueError):
            raise InputError(
                f"Line {number} of {file} is cut short or damaged: {line.strip()[:60]!r}. {RESTORE}"
            ) from None
    return [np.array(rows) for rows in runs if rows]


def _number(field: str) -> float:
    return np.nan if field == "None" else float(field)


def least(values: Floats) -> float:
    """Return the least value that is not NaN, or inf if there is none."""
    return float(np.fmin.reduce(values, initial=np.inf))


def wrong_number_of_runs(data_file: Path, held: int, index_file: Path, listed: int) -> InputError:
    shorter = data_file if held < listed else index_file
    return InputError(
        f"The number of runs is {listed} in {index_file}, but {held} in {data_file}. Either "
        f"{shorter.name} is cut short, or the experiment was interrupted. {RESTORE}"
    )
