"""Read the runs that IOHexperimenter (the package ioh) logged.

iohinspector is not used for this, because it drops rows that hold `None` and splits runs at
evaluation 1. The tests compare the runtimes with iohinspector's.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import ioh
import numpy as np
from pydantic import BaseModel, NonNegativeInt, PositiveInt, ValidationError

from bbselect.arrays import Floats
from bbselect.assessment.function_groups import BBOB_SUITES, OWN_FUNCTIONS
from bbselect.assessment.suite_descriptions import describe
from bbselect.assessment.trajectories import hitting_times
from bbselect.errors import InputError
from bbselect.formats.iohanalyzer import EXPORTED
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

_BBOB_OR_SBOX = "bbob or sbox"
_LARGEST_CHEAP_DIMENSION = 40  # making a BBOB problem takes time that is cubic in its dimension
_TEXT_OR_NON_FINITE = re.compile(r'("(?:\\.|[^"\\])*")|-?\b(?:nan|inf)\b')
_LOGGED_RESOLUTION = 1e-10  # data files have ten decimals


class _Best(BaseModel):
    evals: NonNegativeInt
    y: float | None
    x: list[float | None] = []


class _Run(BaseModel):
    instance: int
    evals: NonNegativeInt
    best: _Best


class _Scenario(BaseModel):
    dimension: PositiveInt
    path: str
    runs: list[_Run]


class _Algorithm(BaseModel):
    name: str
    info: str = ""


class _Index(BaseModel):
    suite: str = ""
    function_id: int
    function_name: str
    maximization: bool
    algorithm: _Algorithm
    experiment_attributes: list[dict[str, Any]] = []
    scenarios: list[_Scenario]


@dataclass(frozen=True)
class _Function:
    suite: str
    optimum: float  # the least value of the column raw_y


def read_ioh_runs(index_files: Sequence[Path], optima: Mapping[str, float]) -> list[LoggedRun]:
    """Read the runs that these JSON files list. `optima` has the least values of own functions."""
    runs = [run for file in index_files for run in _read_runs(file, optima)]
    suites_in = defaultdict(set)
    for run in runs:
        suites_in[run.index_file.parent].add(run.suite)

    def settled(run: LoggedRun) -> LoggedRun:
        """A run that may be of BBOB or of SBOX belongs with the other runs of its folder."""
        if run.suite != _BBOB_OR_SBOX:
            return run
        is_sbox = suites_in[run.index_file.parent] & {"bbob", "sbox"} == {"sbox"}
        return replace(run, suite="sbox" if is_sbox else "bbob")

    return list(map(settled, runs))


def _read_runs(file: Path, optima: Mapping[str, float]) -> Iterator[LoggedRun]:
    index = _read_index(file)
    function = _identify(index, file, optima)
    targets = describe(function.suite).recorded.values
    for scenario in index.scenarios:
        data_file = file.parent / scenario.path.replace("\\", "/")
        for run, log in _pair_with_logs(scenario.runs, file, data_file):
            moments, precisions = log[:, 0], log[:, 1] - function.optimum
            if least(precisions) < LEAST_PRECISION and targets[-1] > 0:
                raise InputError(
                    f"{data_file} holds the value {least(log[:, 1]):g}, which is below "
                    f"{function.optimum:g}, the least value of {index.function_name}. Runtimes to "
                    "target precisions cannot be measured from it."
                )
            suite = function.suite
            is_cheap = scenario.dimension <= _LARGEST_CHEAP_DIMENSION
            if suite == _BBOB_OR_SBOX and run and (is_cheap or run is scenario.runs[0]):
                suite = _suite_that_reproduces(run, index.function_id, scenario.dimension)
            yield LoggedRun(
                index_file=file,
                data_file=data_file,
                suite=suite,
                algorithm=index.algorithm.name,
                description=f"{index.algorithm.info} {index.experiment_attributes or ''}".strip(),
                dimension=scenario.dimension,
                function=index.function_id,
                function_name=index.function_name,
                instance=run.instance if run else UNKNOWN_INSTANCE,
                evaluations=max(run.evals if run else 0, int(moments.max())),  # evals may be 0
                precision=least(precisions),
                hitting_times=hitting_times(moments, precisions, targets),
                skips_improvements=bool(moments[0] > 1),
            )


def _read_index(file: Path) -> _Index:
    # ioh writes nan and inf as C++ does, which JSON does not allow.
    text = _TEXT_OR_NON_FINITE.sub(lambda match: match[1] or "null", read_text(file))
    try:
        index = _Index.model_validate(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {error.lineno} of {file} is not valid JSON. Either the file is cut short, or "
            "ioh wrote a name with a quotation mark or a backslash. Restore the file, or correct "
            "that line."
        ) from None
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{file} is not an index file of ioh. {place}: {first['msg']}.") from None
    if index.maximization:
        raise InputError(f"{file} logs a maximised function. Only minimised ones can be loaded.")
    return index


def _identify(index: _Index, file: Path, optima: Mapping[str, float]) -> _Function:
    """Find a log's suite and optimum. raw_y is a precision only on ioh's own suites."""
    name, suite = index.function_name, index.suite.lower()
    if index.algorithm.info == EXPORTED:
        return _Function(suite, 0.0)
    if ioh.problem.BBOB.problems.get(index.function_id) == name:
        return _Function(suite if suite in BBOB_SUITES else _BBOB_OR_SBOX, 0.0)
    if ioh.problem.CEC2022.problems.get(index.function_id) == name:
        return _Function("cec2022", 0.0)
    if name == "ManyAffine":
        return _Function("many-affine", 0.0)
    if name not in optima:
        raise InputError(
            f"{file} logs the plain values of the function {name!r}, and targets are distances to "
            f"its least value, which the log does not hold. Give that value in globals.yml, as in "
            f"`result_optima: {{{json.dumps(name, ensure_ascii=False)}: 0.0}}`."
        )
    return _Function(OWN_FUNCTIONS, optima[name])


def _suite_that_reproduces(run: _Run, function: int, dimension: int) -> str:
    """Tell BBOB from SBOX by evaluating a run's best point on both.

    SBOX's functions have BBOB's numbers and names, and ioh often logs no suite.
    """
    if len(run.best.x) != dimension or None in run.best.x or run.best.y is None:
        return _BBOB_OR_SBOX
    suites = []
    for suite in ("bbob", "sbox"):
        problem = _problem(suite, function, run.instance, dimension)
        problem(run.best.x)
        if _is_close(problem.state.current_internal.y, run.best.y):
            suites.append(suite)
    return suites[0] if len(suites) == 1 else _BBOB_OR_SBOX


@lru_cache(maxsize=64)
def _problem(suite: str, function: int, instance: int, dimension: int) -> Any:
    return getattr(ioh.problem, suite.upper()).create(function, instance, dimension)


def _pair_with_logs(
    runs: list[_Run], index_file: Path, data_file: Path
) -> list[tuple[_Run | None, Floats]]:
    """Pair each log with its entry in the index, or with None where ioh wrote no entry.

    ioh leaves a run out of the index if none of its logged evaluations was an improvement. That
    happens when the log starts after the first evaluation, or has no finite value.
    """
    logs = read_data_file(data_file, _columns)
    waiting = runs[::-1]
    pairs: list[tuple[_Run | None, Floats]] = []
    for log in logs:
        may_be_unlisted = len(logs) > len(runs) and (log[0, 0] > 1 or np.isinf(least(log[:, 1])))
        if waiting and (not may_be_unlisted or _has_row(log, waiting[-1].best)):
            pairs.append((waiting.pop(), log))
        elif may_be_unlisted:
            pairs.append((None, log))
    if waiting or len(pairs) < len(logs):
        raise wrong_number_of_runs(data_file, len(logs), index_file, len(runs))
    if pairs and (last := pairs[-1][0]) and not _is_whole(last, logs[-1], data_file):
        raise InputError(
            f"{data_file} is cut short: its last run lacks the best value that {index_file.name} "
            f"gives for it, at evaluation {last.best.evals}. {RESTORE}"
        )
    return pairs


def _columns(line: str) -> tuple[int, int] | None:
    names = line.split()
    if "evaluations" not in names or "raw_y" not in names:
        return None
    value = "raw_y_best" if "raw_y_best" in names else "raw_y"
    return names.index("evaluations"), names.index(value)


def _is_whole(run: _Run, log: Floats, data_file: Path) -> bool:
    """A file that was cut within its last run still has the right number of runs."""
    if log[-1, 0] < run.best.evals:
        return False
    if data_file.read_bytes().endswith(b"\n") or run.best.y is None:
        return True
    return _is_close(least(log[:, 1]), run.best.y)  # the last number may have lost digits


def _has_row(log: Floats, best: _Best) -> bool:
    values = log[log[:, 0] == best.evals, 1]
    return best.y is not None and any(_is_close(value, best.y) for value in values)


def _is_close(first: float, second: float) -> bool:
    return math.isclose(first, second, abs_tol=_LOGGED_RESOLUTION)
