"""Find the logs of COCO and IOHexperimenter in folders, and make one table of their runs."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from bbselect.assessment.function_groups import OWN_FUNCTIONS
from bbselect.assessment.suite_descriptions import describe
from bbselect.errors import InputError, listing
from bbselect.formats.logs.algorithm_names import name_algorithms
from bbselect.formats.logs.coco import read_coco_runs, read_published_runs
from bbselect.formats.logs.common import COCO_INDEX, IOH_INDEX, LoggedRun, is_log
from bbselect.formats.logs.ioh import read_ioh_runs
from bbselect.formats.logs.packed import SUFFIXES, is_packed, unpack_logs, without_suffix

_log = logging.getLogger(__name__)
_DATA_FILES = ("*_DIM*.dat", "*_hyp.dat")
_LABELS = (
    *("suite", "algorithm", "dimension", "function", "function_name", "instance"),
    *("evaluations", "precision", "skips_improvements"),
)

_Found = list[tuple[LoggedRun, str]]  # each run with its source, as the report shows it


def read_result_folders(
    *folders: Path,
    optima: Mapping[str, float] | None = None,
    entries: Mapping[str, Path] | None = None,
) -> pd.DataFrame:
    """Return a row for each run in and below these folders. `source` is the folder of its log.

    Args:
        folders: Each is a folder or a packed file.
        optima: The least value of each function whose log holds plain values, by its name.
        entries: The packed files of entries of COCO's archive, by their names there.
    """
    found = _read_folders(folders, optima or {}) if folders else []
    for name, packed in (entries or {}).items():
        found += _read_entry(name, packed, entries or (), {run.algorithm for run, _ in found})
    runs, sources = zip(*found, strict=True)
    labels = pd.DataFrame({name: [getattr(run, name) for run in runs] for name in _LABELS})
    times = [
        pd.DataFrame([runs[i].hitting_times for i in rows], rows, describe(suite).recorded.columns)
        for suite, rows in labels.groupby("suite").indices.items()
    ]
    return labels.assign(source=sources).join(pd.concat(times))


def _read_folders(folders: Sequence[Path], optima: Mapping[str, float]) -> _Found:
    for folder in folders:
        _check_exists(folder)
    sources = _logs_in([folder for folder in folders if folder.is_dir()])
    runs = _read_logs(sources, optima)
    shown = {file: _as_given(file, folder) for file, folder in sources.items()}
    taken = {folder.resolve() for folder in folders}
    for packed in {path.resolve(): path for path in folders if is_packed(path)}.values():
        # Optimizers are told apart by their folders, so pretend that it is unpacked beside itself.
        place = packed.resolve().with_name(without_suffix(packed.name))
        if place in taken or any(file.is_relative_to(place) for file in sources):
            place = packed.resolve()
        with _unpacked(packed) as top:
            for run in _read_logs(_logs_in([top]), optima):
                inner = run.index_file.relative_to(top)
                runs.append(replace(run, index_file=place / _below(inner, place.name)))
                sources[runs[-1].index_file] = packed
                shown[runs[-1].index_file] = str(packed / inner.parent)
    if not runs:
        raise InputError(f"The logs in {listing(folders)} list no runs.")
    named = name_algorithms(_number_own_functions(runs), sources)
    return [(run, shown[run.index_file]) for run in named]


def _logs_in(folders: Sequence[Path]) -> dict[Path, Path]:
    for folder in folders:
        _check_holds_logs(folder)
    return find_logs(folders)


def _read_logs(files: Collection[Path], optima: Mapping[str, float]) -> list[LoggedRun]:
    runs = [
        *read_coco_runs(_matching(files, COCO_INDEX)),
        *read_ioh_runs(_matching(files, IOH_INDEX), optima),
    ]
    _check_all_data_was_read(files, runs)
    return runs


def _read_entry(name: str, packed: Path, entries: Iterable[str], taken: Collection[str]) -> _Found:
    """An entry is one optimizer. Its logs' names for it are often cryptic, shared or several."""
    label = _short_name(name)
    if label in taken or sum(_short_name(other) == label for other in entries) > 1:
        label = without_suffix(name)
    with _unpacked(packed) as top:
        files = _logs_in([top])
        runs, unreadable = read_published_runs(_matching(files, COCO_INDEX))
        lost = sorted({file.name for file in [*unreadable, *_unread_data(files, runs)]})
    if not runs:
        raise InputError(f"The entry {name} of COCO's archive holds no run that can be read.")
    source = f"COCO's archive: {name}"
    if lost:
        source += f", without its missing, unreadable or unlisted files {listing(lost)}"
        _log.warning("Read from %s.", source)
    return [(replace(run, algorithm=label), source) for run in runs]


def _short_name(entry: str) -> str:
    return without_suffix(entry.rpartition("/")[2]).removesuffix("_noiseless")


@contextmanager
def _unpacked(packed: Path) -> Iterator[Path]:
    """Yield a temporary folder with the logs. Messages about them name the packed file instead."""
    with TemporaryDirectory(prefix="bbselect-logs-") as scratch:
        top = Path(scratch).resolve()
        unpack_logs(packed, top)
        try:
            yield top
        except InputError as error:
            raise InputError(str(error).replace(str(top), str(packed))) from None


def _below(path: Path, top: str) -> Path:
    return path.relative_to(top) if path.is_relative_to(top) else path


def _check_exists(folder: Path) -> None:
    """Refuse a path that is neither a folder nor a packed file."""
    if not folder.exists():
        raise InputError(f"The result folder {folder} does not exist.")
    if not (folder.is_dir() or is_packed(folder)):
        raise InputError(
            f"{folder} is not a folder of results, nor a file that ends in {listing(SUFFIXES)}."
        )


def find_logs(folders: Sequence[Path]) -> dict[Path, Path]:
    """Map each index or data file to the outermost listed folder that it lies in.

    A file appears once, even if several folders or links lead to it.
    """
    sources: dict[Path, Path] = {}
    visited: set[Path] = set()
    for folder in sorted(folders, key=lambda folder: len(folder.resolve().parts)):
        files = _files_below(folder.resolve(), visited)
        sources |= dict.fromkeys(sorted(filter(is_log, files)), folder)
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
    files = list(_files_below(folder, set()))
    if not _matching(files, COCO_INDEX, IOH_INDEX):
        packed = [file for file in files if is_packed(file)]
        hint = f" List packed results themselves, such as {packed[0]}." if packed else ""
        raise InputError(f"{folder} holds no file named {COCO_INDEX} or {IOH_INDEX}.{hint}")


def _unread_data(files: Iterable[Path], runs: list[LoggedRun]) -> list[Path]:
    """Return the data files that are not empty, and yet gave none of these runs."""
    read = {file.resolve() for file in {run.data_file for run in runs}}
    data_files = _matching(files, *_DATA_FILES)
    return [file for file in data_files if file.resolve() not in read and file.stat().st_size]


def _check_all_data_was_read(files: Iterable[Path], runs: list[LoggedRun]) -> None:
    if lost := _unread_data(files, runs):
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
