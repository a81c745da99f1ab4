"""Wraps a user's solver, so that a failure raises an error and never becomes a score."""

import math
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import signature
from typing import Any

import numpy as np
from numba.extending import is_jitted

from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.failures import describe_error
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.capabilities import ONLY_CONTINUOUS, Kinds
from bbselect.optimizers.protocol import RunOver, Solver, SolverWithStart
from bbselect.optimizers.registry import Engine, LibraryAlgorithm
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.function import Problem
from bbselect.problems.kinds import CONTINUOUS, MIXED_INTEGER
from bbselect.running.driver import run
from bbselect.running.objective import CountingObjective
from bbselect.running.own_code import OwnCode
from bbselect.subprocesses import time_limit

_IMPORT_SECONDS = 60  # the least that loading a solver may take, whatever its runs may
_TRIAL_EVALUATIONS = 100  # a few generations, since a setting may be read late


class SolverError(InputError):
    """A user's solver raised an exception, or did not keep to its budget."""


@dataclass(frozen=True)
class OwnSolver:
    """An optimizer of your own, with a name and settings.

    Attributes:
        name: Labels its rows, and seeds its runs.
        code: A function `(objective, dimension, budget, seed, **settings)` that minimises
            `objective` in [-5, 5]^d, which stands for the problem's box. It may call `objective`
            with one point or with a population (n, d), and may be compiled with `numba.njit`.
        settings: Keyword arguments for the function.
        may_overshoot: Cut it off at the budget, instead of failing when it asks for more.
        may_return_early: Let its best value stand for the rest of the budget, instead of failing.
        timeout: The seconds after which a run's process is ended. Only pipelines can set it.
        handles: The kinds of problem that it is written for. Only the `benchmarking` pipeline has
            other problems than `continuous` ones.

    Examples:
        >>> def random_search(objective, dimension, budget, seed, reach):
        ...     objective(np.random.default_rng(seed).uniform(-reach, reach, (budget, dimension)))
        >>> solver = bb.OwnSolver("near", random_search, {"reach": 2})
        >>> runs = bb.benchmark(bb.suite("bbob", 2, 1, 1), solver, runs=2, budget_factor=50)
        >>> runs["evaluations"].tolist()
        [100, 100]
    """

    name: str
    code: Callable[..., object] | OwnCode | LibraryAlgorithm
    settings: Mapping[str, Any] = field(default_factory=dict)
    may_overshoot: bool = False
    may_return_early: bool = False
    timeout: float | None = None
    engine: Engine = "libraries"
    handles: Kinds = ONLY_CONTINUOUS

    @property
    def version(self) -> str:
        if callable(self.code):
            raise InputError(f"To store the runs of {self.name}, give it as `module:function`.")
        rules = [self.may_overshoot, self.may_return_early]
        rules += [True] * (MIXED_INTEGER in self.handles)  # It then works in other coordinates.
        return fingerprint(self.code.version, dict(self.settings), rules)

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.version, self.code)

    @property
    def owner(self) -> str:
        """The name of the subprocess to run in.

        Each module of the user's gets its own, so that each file read can be traced to one module.
        """
        return self.code.module if isinstance(self.code, OwnCode) else ""

    def load(self) -> Solver:
        solve = self._function()
        if isinstance(solve, SolverWithStart):
            return SolverWithStart(partial(self._guarded, solve.solve), solve.start)
        return partial(self._guarded, solve)

    def try_out(self, dimension: int, budget: int) -> None:
        """Refuse a solver that cannot be imported, has the wrong signature or has bad settings."""
        if not isinstance(self.code, LibraryAlgorithm):
            self._arguments(function := self._function())
            if is_jitted(function) and set(self.handles) != {CONTINUOUS}:
                raise SolverError(
                    "a solver that is compiled with Numba handles only continuous problems. Call "
                    "`objective` from a plain Python function."
                )
            return
        # A start is meant for the box of a problem that is not known yet.
        start = {name: np.clip(points, LOWER, UPPER) for name, points in self.code.start.items()}
        solve = replace(self, code=replace(self.code, start=start)).load()

        def briefly(objective: Any, dimension: int, _: int, seed: int) -> None:
            solve(objective, dimension, budget, seed)

        sphere = Problem(lambda x: float(x @ x), LOWER, UPPER, dimension=dimension)
        run(sphere, briefly, min(budget, _TRIAL_EVALUATIONS), seeds=[0])
        if self.code.library == "scipy":
            _check_scipy_options(**self.settings)

    def _function(self) -> Callable[..., object]:
        try:
            with time_limit(self.timeout and max(self.timeout, _IMPORT_SECONDS)):
                if isinstance(self.code, OwnCode):
                    return self.code.load(self.settings.values())
                return self.code if callable(self.code) else self.code.load()
        except (Exception, SystemExit) as error:
            raise SolverError(f"it cannot be loaded: {self._describe(error)}") from error

    def _arguments(self, solve: Callable[..., object]) -> list[Any]:
        """Return the values of all arguments after the first four, in order."""
        try:
            bound = signature(getattr(solve, "py_func", solve)).bind(*range(4), **self.settings)
        except (TypeError, ValueError) as error:
            raise SolverError(
                f"it must take (objective, dimension, budget, seed) and its settings: {error}."
            ) from None
        bound.apply_defaults()
        values = list(bound.arguments.values())[4:]
        return [np.array(value) if isinstance(value, list) else value for value in values]

    def _call(self, solve: Any, objective: Any, dimension: int, budget: int, seed: int) -> None:
        if is_jitted(solve):
            objective.run_compiled(solve, budget, seed, *self._arguments(solve))
        elif isinstance(self.code, LibraryAlgorithm):
            solve(objective, dimension, budget, seed, **_with_arrays(self.settings))
        else:
            solve(objective, dimension, budget, seed, **self.settings)

    def _guarded(
        self,
        solve: Callable[..., object],
        objective: CountingObjective,
        dimension: int,
        budget: int,
        seed: int,
        **start: Floats,
    ) -> None:
        """Do one run, and raise a `SolverError` if the solver fails or misses its budget."""
        solve = partial(solve, **start) if start else solve
        try:
            with suppress(RunOver), time_limit(self.timeout):
                self._call(solve, objective, dimension, budget, seed)
        except (Exception, SystemExit) as error:
            # An error after the end of the run is only the solver's reaction to being stopped.
            if not objective.was_called_after_end:
                raise SolverError(self._describe(error)) from error
        if objective.overshot and not self.may_overshoot:
            counted = ", which include those of the constraints" * bool(
                objective.number_of_constraints
            )
            raise SolverError(
                f"it asked for more than its {budget:,} evaluations{counted}. "
                "Set `may_overshoot` to have it cut off there."
            )
        if not (objective.is_over or self.may_return_early):
            raise SolverError(
                f"it returned after {objective.evaluations:,} of its {budget:,} evaluations. "
                "Restart it, or set `may_return_early` to score the run as it stands."
            )
        if objective.best_value == math.inf:
            raise SolverError("it evaluated no point that has a finite value.")

    def _describe(self, error: BaseException) -> str:
        """Describe an error and its line. For a user's function, add the calls that led there."""
        return describe_error(error, with_calls=not isinstance(self.code, LibraryAlgorithm))


def _with_arrays(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Turn the lists from YAML into the arrays that modcma and modde expect."""
    return {
        name: np.array(value, float) if isinstance(value, list) else value
        for name, value in settings.items()
    }


def _check_scipy_options(method: str, **options: Any) -> None:
    """Refuse an option that SciPy does not know, since SciPy itself only warns."""
    from scipy.optimize import OptimizeWarning, minimize

    with warnings.catch_warnings(record=True, action="always") as raised, suppress(RunOver):
        minimize(_stop_at_once, np.zeros(2), method=method, options=options)
    for warning in raised:
        if warning.category is OptimizeWarning:
            raise SolverError(f"{warning.message}.")


def _stop_at_once(_: Floats) -> float:
    raise RunOver
