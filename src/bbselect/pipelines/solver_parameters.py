"""The parameters that say which optimizers run: built-in ones, and the user's own `solvers`."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, JsonValue, PositiveInt, model_validator

from bbselect.errors import InputError, unknown
from bbselect.optimizers.registry import NAMES, Algorithm, Engine, LibraryAlgorithm, built_in
from bbselect.pipelines.parameters import Parameters, SetOf
from bbselect.running.own_code import OwnCode
from bbselect.running.own_solver import OwnSolver

Settings = dict[str, JsonValue]

_KINDS = ("function", "nevergrad", "scipy", "modcma", "modde")


class InstanceSet(Parameters):
    """Names one of the sets that `instance_selection` draws."""

    method: str
    size: PositiveInt
    repetition: PositiveInt = 1

    @model_validator(mode="after")
    def _needs_no_runs(self) -> Self:
        if self.method == "performance":
            raise ValueError(
                "`only_on` cannot use the method `performance`, whose sets are chosen from the runs"
            )
        return self


class SolverParameters(Parameters):
    function: str | None = None
    nevergrad: str | None = None
    scipy: str | None = None
    modcma: Settings | None = None
    modde: Settings | None = None
    settings: Settings = Field(default_factory=dict)
    only_on: InstanceSet | None = None
    may_overshoot: bool = False
    may_return_early: bool = False

    def resolve(self, name: str, timeout: float | None) -> OwnSolver:
        code: OwnCode | LibraryAlgorithm
        if self.function is not None:
            code, settings = OwnCode(self.function), self.settings
        else:
            library, settings = self._library()
            code = LibraryAlgorithm(name, library)
        # The libraries finish their generation, or restart until they are stopped.
        may_overshoot = self.may_overshoot or self.function is None
        return OwnSolver(name, code, settings, may_overshoot, self.may_return_early, timeout)

    def _library(self) -> tuple[str, Settings]:
        if self.nevergrad is not None:
            return "nevergrad", {"name": self.nevergrad}
        if self.scipy is not None:
            return "scipy", {**self.settings, "method": self.scipy}
        return ("modde", self.modde) if self.modde is not None else ("modcma", self.modcma or {})

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_KINDS)}")
        if self.settings and self.function is None and self.scipy is None:
            raise ValueError("only `function` and `scipy` take `settings`")
        if self.function is not None:
            module, _, function = self.function.partition(":")
            if not all(map(str.isidentifier, f"{module}.{function}".split("."))):
                raise ValueError(f"write the function as module:function, not {self.function!r}")
        return self


def _without_nulls(solvers: Any) -> Any:
    """Null switches off what a lower layer of the configuration defines: one solver, or all."""
    if isinstance(solvers, dict):
        return {name: solver for name, solver in solvers.items() if solver is not None}
    return {} if solvers is None else solvers


Solvers = Annotated[
    dict[Annotated[str, Field(min_length=1)], SolverParameters], BeforeValidator(_without_nulls)
]


class AlgorithmParameters(Parameters):
    algorithms: SetOf[str] | None
    solvers: Solvers = Field(default_factory=dict)
    run_timeout: Annotated[float, Field(gt=0, le=1e7)] | None = 600.0
    engine: Engine
    engines: dict[str, Engine] = Field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        """The names of all optimizers that run. An own solver need not be in `algorithms`."""
        return list(dict.fromkeys([*(self.algorithms or ()), *self.solvers]))

    @property
    def only_on(self) -> dict[str, InstanceSet]:
        return {name: solver.only_on for name, solver in self.solvers.items() if solver.only_on}

    def resolve(self) -> list[Algorithm | OwnSolver]:
        return [*self._built_in(), *self.own_solvers()]

    def own_solvers(self) -> list[OwnSolver]:
        return [solver.resolve(name, self.run_timeout) for name, solver in self.solvers.items()]

    def _built_in(self) -> list[Algorithm]:
        names = [name for name in self.names if name not in self.solvers]
        return [built_in(name, self.engines.get(name, self.engine)) for name in names]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        built = [algorithm.name for algorithm in self._built_in()]
        for name in self.engines.keys() - built:
            raise unknown("algorithm in `engines`", name, built)
        for name in self.solvers.keys() & set(NAMES):
            raise InputError(f"{name} is built in. Give the one in `solvers` another name.")
        return self
