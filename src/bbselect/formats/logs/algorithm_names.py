"""Decide which logged runs belong to one optimizer, and give each optimizer its own name.

A name in a log does not identify an optimizer: people reuse it, or leave the logger's default. Nor
does a folder, because a long experiment is often logged in parts. The parts of one experiment cover
different problems, whereas two optimizers that are to be compared cover the same ones.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, count
from pathlib import Path
from typing import TypeVar

from bbselect.errors import InputError, listing
from bbselect.formats.logs.common import LoggedRun

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_DEFAULT_NAMES = {"", "ALG", "algorithm_name"}  # of cocoex and of ioh
_BATCH = re.compile(r"[-_ ]*batch[-_ ]*\d+", re.IGNORECASE)
_BATCH_OF_SEVERAL = re.compile(_BATCH.pattern + r"[-_ ]*(of|/)[-_ ]*\d+", re.IGNORECASE)
_PART_NUMBER = re.compile(
    r"(?<![a-z\d])"
    r"(\d+d|(batch|part|run|job|seed|d|dim|dimension|f|function|i|instance)[-_]?\d+)"
    r"(?![a-z\d])",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"-?\d+")
_COPY_NUMBER = re.compile(r"-\d+$")  # the loggers add -1 or -0001 to a folder's name that is taken


@dataclass(frozen=True)
class _Part:
    """Runs that certainly belong to one optimizer."""

    place: Path  # their folder, without a mark such as batch1of4
    source: Path  # the listed folder in which they were found
    runs: list[LoggedRun]

    @cached_property
    def functions(self) -> set[tuple[int, int]]:
        return {(run.dimension, run.function) for run in self.runs}

    @cached_property
    def problems(self) -> set[tuple[int, int, int]]:
        return {(run.dimension, run.function, run.instance) for run in self.runs}

    @cached_property
    def descriptions(self) -> set[str]:
        return {_BATCH.sub("", _description(run)) for run in self.runs}

    def is_rival_of(self, other: "_Part") -> bool:
        """Tell whether the two cannot be parts of one experiment."""
        is_named_alike = _without_numbers(self) == _without_numbers(other)
        is_listed_apart = self.source != other.source and not is_named_alike
        if is_listed_apart or self.descriptions.isdisjoint(other.descriptions):
            return not self.functions.isdisjoint(other.functions)
        return not self.problems.isdisjoint(other.problems)


def name_algorithms(runs: Sequence[LoggedRun], sources: Mapping[Path, Path]) -> list[LoggedRun]:
    """Return the runs, with the folder added to a name that several optimizers share on a suite.

    `sources` has, for each index file, the listed folder in which it was found.
    """
    taken = {(run.suite, run.algorithm) for run in runs}
    named = []
    for (suite, name), namesakes in _grouped(runs, lambda run: (run.suite, run.algorithm)).items():
        parts = _parts(namesakes, sources)
        is_unnamed = name in _DEFAULT_NAMES
        algorithms = _unnamed_algorithms(parts) if is_unnamed else _algorithms(parts)
        if len(algorithms) == 1:
            named += [replace(run, algorithm=name or "unnamed") for run in namesakes]
            continue
        for algorithm, place in zip(algorithms, _distinct_places(algorithms), strict=True):
            labels = (f"{name} ({place}{f', {n}' if n > 1 else ''})".strip() for n in count(1))
            label = next(label for label in labels if (suite, label) not in taken)
            taken.add((suite, label))
            named += [replace(run, algorithm=label) for part in algorithm for run in part.runs]
    return named


def _parts(runs: list[LoggedRun], sources: Mapping[Path, Path]) -> list[_Part]:
    """Make a part for each folder, or for each description where a folder repeats problems."""
    parts = []
    for place, in_folder in _grouped(runs, _place).items():
        source = sources[in_folder[0].index_file]
        described = [
            _Part(place / description.replace("/", " "), source, alike)
            for description, alike in _grouped(in_folder, _description).items()
        ]
        repeats = any(a.problems & b.problems for a, b in combinations(described, 2))
        parts += described if repeats else [_Part(place, source, in_folder)]
    return parts


def _place(run: LoggedRun) -> Path:
    return Path(*(_BATCH_OF_SEVERAL.sub("", name) for name in run.index_file.parent.parts))


def _description(run: LoggedRun) -> str:
    return _BATCH_OF_SEVERAL.sub("", run.description)


def _unnamed_algorithms(parts: list[_Part]) -> list[list[_Part]]:
    """Under a default name, folders are one algorithm only if they are marked as its parts.

    Any other number in a folder's name, as in sigma1 and sigma2, may well be a setting.
    """
    places = {str(part.place) for part in parts}

    def family_of(part: _Part) -> str:
        # A log that calls itself a batch explains the number at the end of its folder's name.
        place = _PART_NUMBER.sub("", str(part.place))
        if place == str(part.place) and _BATCH.search(part.runs[0].description):
            return place.rstrip("0123456789")
        original = _COPY_NUMBER.sub("", str(part.place))
        return _PART_NUMBER.sub("", original if original in places else str(part.place))

    families = list(_grouped(parts, family_of).values())
    functions = [set().union(*(part.functions for part in family)) for family in families]
    are_comparable = any(first & second for first, second in combinations(functions, 2))
    listed = {family[0].source for family in families}
    if len(listed) < len(families) and not are_comparable:
        raise InputError(
            f"The logs in {listing(part.place for part in parts)} do not name their algorithm and "
            "have no function in common, so they may be of one algorithm or of several. For one, "
            "call the folders batch1, batch2 and so on. For several, list each in result_folders."
        )
    return [algorithm for family in families for algorithm in _algorithms(family)]


def _algorithms(parts: list[_Part]) -> list[list[_Part]]:
    """Split the parts by their folders' names, coarsely first, until no rivals are together."""
    are_rivals = [first.is_rival_of(second) for first, second in combinations(parts, 2)]
    if not any(are_rivals):
        return [parts]
    if all(are_rivals):
        return [[part] for part in parts]
    depth = len(_common_folder(parts).parts)

    def top_folder(part: _Part) -> Hashable:
        return part.place.parent.parts[depth : depth + 1]

    for key in (_without_numbers, _without_part_numbers, top_folder):
        if len(groups := _grouped(parts, key)) > 1:
            return [algorithm for group in groups.values() for algorithm in _algorithms(group)]
    raise InputError(
        f"The logs in {listing(part.place for part in parts)} all call their algorithm "
        f"{parts[0].runs[0].algorithm!r}. Some repeat the problems of others and some do not, so "
        "it is unclear which belong together. Move each algorithm's logs into a folder of its own."
    )


def _without_numbers(part: _Part) -> str:
    return _NUMBER.sub("", str(part.place))


def _without_part_numbers(part: _Part) -> str:
    return _COPY_NUMBER.sub("", _PART_NUMBER.sub("", str(part.place)))


def _common_folder(parts: Iterable[_Part]) -> Path:
    return Path(os.path.commonpath([part.place for part in parts]))


def _distinct_places(algorithms: list[list[_Part]]) -> list[str]:
    """Return each optimizer's folder, relative to the folder that holds them all."""
    root = _common_folder(part for algorithm in algorithms for part in algorithm)
    places = []
    for algorithm in algorithms:
        folder = _common_folder(algorithm)
        if folder == root and len(algorithm) > 1:
            places.append(f"{algorithm[0].place.relative_to(root).as_posix()} and others")
        else:
            places.append(root.name if folder == root else folder.relative_to(root).as_posix())
    return places


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
