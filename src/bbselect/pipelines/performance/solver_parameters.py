"""An entry of `performance.solvers`."""

from typing import Self

from pydantic import Field, JsonValue, PositiveInt, model_validator

from bbselect.optimizers.own_code import OwnCode
from bbselect.optimizers.own_solver import OwnSolver
from bbselect.optimizers.table import LibraryAlgorithm
from bbselect.pipelines.parameters import Parameters

Settings = dict[str, JsonValue]

_KINDS = ("function", "nevergrad", "scipy", "modcma", "modde")


class InstanceSet(Parameters):
    method: str
    size: PositiveInt
    repetition: PositiveInt = 1

    @model_validator(mode="after")
    def _is_settled(self) -> Self:
        if self.method == "performance":
            raise ValueError("the sets of the method `performance` change with each added solver")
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
            code, settings = OwnCode.read(self.function), self.settings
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
