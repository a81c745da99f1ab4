"""A solver that the user adds, and the guard that keeps its failures from becoming scores."""

import importlib
import math
import os
import pkgutil
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.protocol import Objective, RunOver, Solver
from bbselect.optimizers.registry import Engine, LibraryAlgorithm
from bbselect.running.own_code import OwnCode
from bbselect.subprocesses import time_limit

# Frames of bbselect, and of the machinery that imports a solver, tell its author nothing.
_NOT_THEIRS = (
    f"{Path(__file__).parents[1]}{os.sep}",
    "<frozen",
    importlib.__file__,
    pkgutil.__file__,
)
_IMPORT_SECONDS = 60  # the least that loading a solver may take, whatever its runs may
_TRIAL_EVALUATIONS = 100  # a few generations, since a setting may be read late


class SolverError(InputError):
    """A solver raised, or did not keep to its budget."""


@dataclass(frozen=True)
class OwnSolver:
    """A function `(objective, dimension, budget, seed, **settings)` under a name.

    Attributes:
        may_overshoot: It is cut off at the budget, instead of failing when it asks for more.
        may_return_early: Its best value stands for the rest of the budget, instead of failing.
        timeout: Seconds a run, after which its process is ended. Only for pipelines.
    """

    name: str
    code: Callable[..., object] | OwnCode | LibraryAlgorithm
    settings: Mapping[str, Any] = field(default_factory=dict)
    may_overshoot: bool = False
    may_return_early: bool = False
    timeout: float | None = None
    engine: Engine = "libraries"

    @property
    def version(self) -> str:
        if callable(self.code):
            raise InputError(f"To store the runs of {self.name}, give it as `module:function`.")
        rules = [self.may_overshoot, self.may_return_early]
        return fingerprint(self.code.version, dict(self.settings), rules)

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.version, self.code)

    def load(self) -> Solver:
        return partial(self._guarded, self._function())

    def try_out(self, dimension: int, budget: int) -> None:
        """Refuse what does not import or takes other arguments, and a library's bad settings."""
        solve = self._function()
        if isinstance(self.code, LibraryAlgorithm):
            sphere = _short_sphere(min(budget, _TRIAL_EVALUATIONS))
            self._guarded(solve, sphere, dimension, budget, seed=1)
            if self.code.library == "scipy":
                _check_scipy_options(**self.settings)
            return
        try:
            signature(solve).bind(None, dimension, budget, 1)
        except (TypeError, ValueError) as error:
            raise SolverError(
                f"it must take (objective, dimension, budget, seed) and its settings: {error}."
            ) from None

    def _function(self) -> Solver:
        try:
            with time_limit(self.timeout and max(self.timeout, _IMPORT_SECONDS)):
                function = self.code if callable(self.code) else self.code.load()
            if isinstance(self.code, LibraryAlgorithm):
                return partial(function, **_for_library(self.settings))
            return partial(function, **self.settings)
        except (Exception, SystemExit) as error:
            raise SolverError(f"it cannot be loaded: {self._describe(error)}") from error

    def _guarded(
        self, solve: Solver, objective: Objective, dimension: int, budget: int, seed: int
    ) -> None:
        watched = _Watched(objective, budget)
        try:
            with suppress(RunOver), time_limit(self.timeout):
                solve(watched, dimension, budget, seed)
        except (Exception, SystemExit) as error:
            if not watched.was_stopped:  # else it only tripped over `RunOver`
                raise SolverError(self._describe(error)) from error
        if watched.overshot and not self.may_overshoot:
            raise SolverError(
                f"it asked for more than its {budget:,} evaluations. "
                "Set `may_overshoot` to have it cut off there."
            )
        if not (self.may_return_early or _is_over(objective, dimension)):
            raise SolverError(
                f"it returned after {watched.evaluations:,} of its {budget:,} evaluations. "
                "Restart it, or set `may_return_early` to score the run as it stands."
            )
        if not watched.saw_a_number:
            raise SolverError("it evaluated no point that has a finite value.")

    def _describe(self, error: BaseException) -> str:
        """The error and its line, and for a user's function the calls that led there."""
        if isinstance(error, InputError):
            return str(error)
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(_NOT_THEIRS)]
        place = f" ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else ""
        calls = [] if isinstance(self.code, LibraryAlgorithm) else traceback.format_list(theirs)
        return f"{type(error).__name__}: {error}{place}\n{''.join(calls)}".rstrip()


class _Watched:
    """The objective, with a note of how it was used that no `except` of the solver can undo."""

    def __init__(self, objective: Objective, budget: int) -> None:
        self._objective, self._budget = objective, budget
        self.evaluations = 0
        self.was_stopped = self.overshot = self.saw_a_number = False

    def __call__(self, point: Floats) -> float:
        try:
            value = self._objective(point)
        except RunOver:
            self.was_stopped, self.overshot = True, self.evaluations >= self._budget
            raise
        self.evaluations += 1
        self.saw_a_number |= math.isfinite(value)
        return value


def _is_over(objective: Objective, dimension: int) -> bool:
    """Only the objective knows if the last target is hit. If it answers, the run is discarded."""
    try:
        objective(np.zeros(dimension))
    except RunOver:
        return True
    return False


def _for_library(settings: Mapping[str, Any]) -> dict[str, Any]:
    """modcma and modde want arrays where YAML has lists."""
    return {
        name: np.array(value, float) if isinstance(value, list) else value
        for name, value in settings.items()
    }


def _check_scipy_options(method: str, **options: Any) -> None:
    """SciPy only warns of an option that it does not know."""
    from scipy.optimize import OptimizeWarning, minimize

    with warnings.catch_warnings(record=True, action="always") as raised, suppress(RunOver):
        minimize(_short_sphere(0), np.zeros(2), method=method, options=options)
    for warning in raised:
        if warning.category is OptimizeWarning:
            raise SolverError(f"{warning.message}.")


def _short_sphere(evaluations: int) -> Objective:
    left = iter(range(evaluations))

    def sphere(point: Floats) -> float:
        if next(left, None) is None:
            raise RunOver
        return float(np.sum(np.square(point)))

    return sphere
