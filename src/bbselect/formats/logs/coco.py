"""Read the runs that COCO logged.

cocopp is not used for this, because it passes over missing files and merges data sets by the
optimizer's name alone. The tests compare the runtimes with cocopp's.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bbselect.arrays import Floats
from bbselect.assessment.function_groups import function_name
from bbselect.assessment.suite_descriptions import describe
from bbselect.assessment.trajectories import hitting_times
from bbselect.assessment.virtual_bests import VIRTUAL_INSTANCE
from bbselect.errors import InputError
from bbselect.formats.logs.common import (
    LEAST_PRECISION,
    RESTORE,
    UNKNOWN_INSTANCE,
    LoggedRun,
    least,
    read_data_file,
    read_text,
    wrong_number_of_runs,
)

_SETTING = re.compile(r"""(\w+)\s*=\s*(?:'(.*?)'|"(.*?)"|([^,]*?))\s*(?:,|$)""")
_RUN = re.compile(r"(\d+)(?::(\d+)\|\S+)?")  # instance:evaluations|precision, or an unfinished one
_FIRST_NOISY_FUNCTION = 101
_ROUNDING = 1e-14  # COCO's reference algorithms log the targets themselves, to 16 digits
_VIRTUAL_BEST_FILES = "*bestalg_f*_d*.dat"  # as cocopp names them
_RENAMED_SUITES = {"sbox-cost": "bbob-boxed"}


@dataclass(frozen=True)
class _Entry:
    """What an index file says about one run."""

    index_file: Path
    data_file: Path
    suite: str
    algorithm: str
    comment: str
    dimension: int
    function: int
    instance: int
    evaluations: int | None  # of the objective; None if the experiment stopped during the run
    is_biobjective: bool
    counts_constraints: bool


def read_coco_runs(index_files: Sequence[Path]) -> Iterator[LoggedRun]:
    """Read the runs that these .info files list."""
    for entries in _by_data_file(index_files, is_strict=True):
        logs = _read_logs(entries[0].data_file, entries)
        ends = _ends(entries, logs)
        _check_last_run_is_whole(entries[-1], logs[-1], ends[-1])
        for run in map(_run, entries, logs, ends):
            # A bi-objective run may beat COCO's reference value.
            if run.precision < LEAST_PRECISION and not entries[0].is_biobjective:
                raise InputError(
                    f"{run.data_file} holds the value {run.precision:g}, which is negative and so "
                    "is not a distance to the optimal value. Was the function's optimum known to "
                    "the logger?"
                )
            yield run


def read_published_runs(index_files: Sequence[Path]) -> tuple[list[LoggedRun], list[Path]]:
    """Read an entry of COCO's archive, whose flaws the user cannot repair.

    Where an index and a data file disagree, the data file counts, as in cocopp.

    Returns:
        The runs, and the data files that are listed but cannot be read.
    """
    runs: list[LoggedRun] = []
    unreadable = []
    for entries in _by_data_file(index_files, is_strict=False):
        try:
            runs += _published_runs(entries)
        except InputError:
            unreadable.append(entries[0].data_file)
    return runs, unreadable


def _published_runs(entries: list[_Entry]) -> Iterator[LoggedRun]:
    first = entries[0]
    if not (logs := _read_any_logs(first.data_file, first)):
        raise InputError(f"{first.data_file} is empty.")
    if len(logs) != len(entries):
        entries = [replace(first, instance=UNKNOWN_INSTANCE, evaluations=None)] * len(logs)
    try:
        ends = _ends(entries, logs)
    except InputError:
        if any(entry.evaluations is None for entry in entries):
            raise  # Nothing says how long the runs were.
        ends = [log[-1] for log in logs]
    return map(_run, entries, logs, ends)


def _by_data_file(index_files: Sequence[Path], is_strict: bool) -> Iterable[list[_Entry]]:
    entries = defaultdict(list)
    for file in index_files:
        for entry in _read_index(file, is_strict):
            entries[entry.data_file].append(entry)
    return entries.values()


def _read_index(file: Path, is_strict: bool) -> list[_Entry]:
    entries: list[_Entry] = []
    header: dict[str, str] = {}
    comment = ""
    for number, line in enumerate(map(str.strip, read_text(file).splitlines()), 1):
        if line.startswith("%"):
            comment = line.lstrip("% ")
        elif {"funcId", "algId", "algorithm"} & _settings(line).keys():
            header, comment = _settings(line), ""
        elif line:
            if "maximization" in header or file.name.startswith("IOHprofiler"):
                raise InputError(
                    f"{file} is in the old format of IOHprofiler, which does not say whether its "
                    "values are precisions, and is not read. Log the runs with a current ioh."
                )
            try:
                entries += _entries(file, header | _settings(line), comment, line)
            except (KeyError, ValueError):
                if not is_strict:
                    continue
                raise InputError(
                    f"Line {number} of {file} is not a line of COCO's index files: {line[:60]!r}. "
                    "Restore the file, or move it away if it is not COCO's."
                ) from None
    if is_strict and not entries:
        raise InputError(f"{file} lists no runs. {RESTORE}")
    return entries


def _settings(line: str) -> dict[str, str]:
    return {name: "".join(value) for name, *value in _SETTING.findall(line)}


def _entries(file: Path, settings: dict[str, str], comment: str, line: str) -> Iterator[_Entry]:
    """Parse a line such as `data_f1/f1_DIM2.dat, 1:100|3.0e+00, 2:80|1.0e-09`."""
    function = int(settings.get("funcId") or settings["function"])
    is_biobjective = "indicator" in settings
    suite = settings.get("suite") or _implied_suite(function, is_biobjective)
    data_file = None
    for field in map(str.strip, line.split(",")):
        if field.endswith("dat"):
            data_file = file.parent / settings.get("folder", "") / field.replace("\\", "/")
        elif data_file and (run := _RUN.fullmatch(field)):
            yield _Entry(
                index_file=file,
                data_file=data_file.with_suffix(".dat"),
                suite=_RENAMED_SUITES.get(suite, suite),
                algorithm=settings.get("algId", settings.get("algorithm", "")),
                comment=comment,
                dimension=int(settings.get("DIM") or settings["dim"]),
                function=function,
                instance=int(run[1]),
                evaluations=int(run[2]) if run[2] else None,
                is_biobjective=is_biobjective,
                counts_constraints=settings.get("data_format", "").startswith("bbob-new"),
            )
        elif field and "=" not in field:
            raise ValueError(field)


def _implied_suite(function: int, is_biobjective: bool) -> str:
    """COCO's early logs do not name their suite."""
    if is_biobjective:
        return "bbob-biobj"
    return "bbob-noisy" if function >= _FIRST_NOISY_FUNCTION else "bbob"


def _ends(entries: list[_Entry], logs: list[Floats]) -> list[Floats]:
    """Return each run's last row. Early versions of COCO log it only in the .tdat file."""
    ends = [log[-1] for log in logs]
    timed_file = entries[0].data_file.with_suffix(".tdat")
    lacks_end = any(end[0] != entry.evaluations for end, entry in zip(ends, entries, strict=True))
    if not (lacks_end and timed_file.is_file()):
        return ends
    timed = _read_logs(timed_file, entries)
    return [max(end, log[-1], key=_evaluation) for end, log in zip(ends, timed, strict=True)]


def _run(entry: _Entry, log: Floats, end: Floats) -> LoggedRun:
    """Make a run of its rows in a .dat file, which has one for each target that it reached."""
    moments, constraint_evaluations, precisions = np.vstack([log, end]).T
    spent = max(moments[-1], entry.evaluations or 0) + constraint_evaluations[-1]
    is_virtual_best = entry.instance == 0 and entry.data_file.match(_VIRTUAL_BEST_FILES)
    return LoggedRun(
        index_file=entry.index_file,
        data_file=entry.data_file,
        suite=entry.suite,
        algorithm=entry.algorithm,
        description=entry.comment,
        dimension=entry.dimension,
        function=entry.function,
        function_name=function_name(entry.suite, entry.function),
        instance=VIRTUAL_INSTANCE if is_virtual_best else entry.instance,
        evaluations=math.ceil(spent),
        precision=least(precisions),
        hitting_times=hitting_times(
            moments + constraint_evaluations,
            precisions * (1 - np.copysign(_ROUNDING, precisions)),
            describe(entry.suite).recorded.values,
        ),
    )


def _evaluation(row: Floats) -> float:
    return float(row[0])


def _read_logs(file: Path, entries: list[_Entry]) -> list[Floats]:
    """Read a run for each of these entries."""
    logs = _read_any_logs(file, entries[0])
    if len(logs) != len(entries):
        raise wrong_number_of_runs(file, len(logs), entries[0].index_file, len(entries))
    return logs


def _read_any_logs(file: Path, first: _Entry) -> list[Floats]:
    """Read each run as rows of (objective evaluations, constraint evaluations, precision)."""
    columns = (0, 1, 1 if first.is_biobjective else 2)
    logs = read_data_file(file, lambda line: columns if line.startswith("%") else None)
    if not first.counts_constraints:
        for log in logs:
            log[:, 1] = 0
    return logs


def _check_last_run_is_whole(entry: _Entry, log: Floats, end: Floats) -> None:
    """A file that was cut within its last run still has the right number of runs."""
    if entry.evaluations is None:
        return
    moments, _, precisions = np.vstack([log, end]).T
    lacks_a_target = (hitting_times(moments, precisions) == end[0]).any() and end[0] > log[-1, 0]
    if lacks_a_target or end[0] < entry.evaluations:
        raise InputError(
            f"{entry.data_file} is cut short: its last run ends at evaluation {log[-1, 0]:.0f} of "
            f"{entry.evaluations}. {RESTORE}"
        )
