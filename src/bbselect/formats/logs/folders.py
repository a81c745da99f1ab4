"""Find the logs of COCO and IOHexperimenter in folders, and make one table of their runs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from bbselect.assessment.function_groups import OWN_FUNCTIONS
from bbselect.assessment.suite_descriptions import describe
from bbselect.errors import InputError, listing
from bbselect.formats.logs.algorithm_names import name_algorithms
from bbselect.formats.logs.coco import read_coco_runs
from bbselect.formats.logs.common import LoggedRun
from bbselect.formats.logs.ioh import read_ioh_runs

_COCO_INDEX, _IOH_INDEX = "*.info", "IOHprofiler_*.json"
_DATA_FILES = ("*_DIM*.dat", "*_hyp.dat")
_LOG_FILES = (_COCO_INDEX, _IOH_INDEX, "*.dat", "*.tdat")
_LABELS = (
    *("suite", "algorithm", "dimension", "function", "function_name", "instance"),
    *("evaluations", "precision", "skips_improvements"),
)


def read_result_folders(*folders: Path, optima: Mapping[str, float] | None = None) -> pd.DataFrame:
    """Return a row for each run in and below these folders. `source` is the folder of its log.

    `optima` gives the least value of each function whose log holds plain values, by its name.
    """
    for folder in folders:
        _check_holds_logs(folder)
    sources = find_logs(folders)
    runs = [
        *read_coco_runs(_matching(sources, _COCO_INDEX)),
        *read_ioh_runs(_matching(sources, _IOH_INDEX), optima or {}),
    ]
    _check_all_data_was_read(_matching(sources, *_DATA_FILES), runs)
    if not runs:
        raise InputError(f"The logs in {listing(folders)} list no runs.")
    runs = name_algorithms(_number_own_functions(runs), sources)
    labels = pd.DataFrame({name: [getattr(run, name) for run in runs] for name in _LABELS})
    labels["source"] = [_as_given(run.index_file, sources[run.index_file]) for run in runs]
    times = [
        pd.DataFrame([runs[i].hitting_times for i in rows], rows, describe(suite).recorded.columns)
        for suite, rows in labels.groupby("suite").indices.items()
    ]
    return labels.join(pd.concat(times))


def find_logs(folders: Sequence[Path]) -> dict[Path, Path]:
    """Map each index or data file to the outermost listed folder that it lies in.

    A file appears once, even if several folders or links lead to it.
    """
    sources: dict[Path, Path] = {}
    visited: set[Path] = set()
    for folder in sorted(folders, key=lambda folder: len(folder.resolve().parts)):
        files = _files_below(folder.resolve(), visited)
        sources |= dict.fromkeys(_matching(files, *_LOG_FILES), folder)
    return sources


def _files_below(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """List files like `rglob`, but follow links and refuse a folder that cannot be read."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"Cannot read the result folder {folder}: {error.strerror}.") from error
    for path in paths:
        if path.name.startswith("."):  # such as macOS's ._ files and Jupyter's checkpoints
            continue
        yield from _files_below(path, visited) if path.is_dir() else [path]


def _matching(files: Iterable[Path], *patterns: str) -> list[Path]:
    return sorted(file for file in files if any(map(file.match, patterns)))


def _check_holds_logs(folder: Path) -> None:
    if not folder.exists():
        raise InputError(f"The result folder {folder} does not exist.")
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder of results. Unpack an archive first.")
    if not _matching(_files_below(folder, set()), _COCO_INDEX, _IOH_INDEX):
        raise InputError(
            f"{folder} holds no file named {_COCO_INDEX} or {_IOH_INDEX}. If the results are in an "
            "archive, unpack it first."
        )


def _check_all_data_was_read(data_files: list[Path], runs: list[LoggedRun]) -> None:
    read = {file.resolve() for file in {run.data_file for run in runs}}
    if lost := [file for file in data_files if file.resolve() not in read and file.stat().st_size]:
        raise InputError(
            f"No index file lists the runs in {listing(lost, 3)}. Their .info or .json file is "
            "missing or cut short. Restore it, or move the data away to do without those runs."
        )


def _number_own_functions(runs: list[LoggedRun]) -> list[LoggedRun]:
    """ioh numbers a user's functions anew in each process, so only their names identify them."""
    names = sorted({run.function_name for run in runs if run.suite == OWN_FUNCTIONS})
    numbers = {name: number for number, name in enumerate(names, 1)}
    return [
        replace(run, function=numbers[run.function_name]) if run.suite == OWN_FUNCTIONS else run
        for run in runs
    ]


def _as_given(index_file: Path, folder: Path) -> str:
    return str(folder / index_file.parent.relative_to(folder.resolve()))
