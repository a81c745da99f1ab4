"""The parameters that say which optimizers run: built-in ones, and the user's own `solvers`."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import BeforeValidator, Field, JsonValue, PositiveInt, model_validator

from bbselect.errors import InputError, unknown
from bbselect.optimizers.capabilities import ONLY_CONTINUOUS
from bbselect.optimizers.grids import (
    MOST_SETTINGS,
    Expansion,
    Grid,
    Options,
    Setting,
    differing_options,
)
from bbselect.optimizers.protocol import START_OPTIONS, CompiledOptimizer
from bbselect.optimizers.registry import (
    BUILT_IN,
    NAMES,
    Algorithm,
    Engine,
    LibraryAlgorithm,
    built_in,
    compiled_class,
    handled_by_scipy,
    on_engine,
)
from bbselect.pipelines.parameters import Parameters, Seed, SetOf
from bbselect.problems.kinds import Kind
from bbselect.running.own_code import OwnCode, is_reference
from bbselect.running.own_solver import OwnSolver

Settings = dict[str, JsonValue]

_KINDS = ("function", "nevergrad", "scipy", "modcma", "modde", "optimizer")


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
    """One entry of `solvers`: an optimizer with one setting, or with a grid of settings."""

    function: str | None = None
    nevergrad: str | None = None
    scipy: str | None = None
    modcma: Settings | None = None
    modde: Settings | None = None
    optimizer: str | None = None
    settings: Settings = Field(default_factory=dict)
    grid: dict[str, Annotated[list[JsonValue], Field(min_length=1)]] = Field(default_factory=dict)
    sample: Annotated[int, Field(ge=1, le=MOST_SETTINGS)] | None = None
    seed: Seed = 0
    only_on: InstanceSet | None = None
    may_overshoot: bool = False
    may_return_early: bool = False
    handles: SetOf[Kind] | None = None

    @property
    def built_in(self) -> str | None:
        """The built-in optimizer whose options this entry sets, if it is one."""
        libraries = (name for name in ("modcma", "modde") if getattr(self, name) is not None)
        return next(libraries, self.optimizer)

    @cached_property
    def space(self) -> Grid:
        optimizer = None if self.built_in is None else compiled_class(self.built_in)
        return Grid(self.modcma or self.modde or self.settings, self.grid, optimizer)

    @cached_property
    def expansion(self) -> Expansion:
        return self.space.sample(self.sample, self.seed) if self.sample else self.space.whole()

    @property
    def not_compiled(self) -> list[str]:
        """What an entry of a built-in optimizer asks for, and only its library can do."""
        if self.built_in is None:
            return []
        # To modcma this means a random start, whereas the compiled class would take the centre.
        starts_at_random = (self.modcma or {}).get("x0", 0) is None
        return self.space.not_compiled + ["`x0: null`"] * starts_at_random

    def named(self, name: str) -> dict[str, Setting]:
        """Return the entry's settings by their names in results."""
        return {name + setting.suffix: setting for setting in self.expansion.settings}

    def resolve(
        self, name: str, setting: Setting, engine: Engine, timeout: float | None = None
    ) -> Algorithm | OwnSolver:
        """Return what runs one of the entry's settings."""
        if setting.compiled and not self.not_compiled:
            return on_engine(setting.compiled, engine, name)
        code: OwnCode | LibraryAlgorithm
        settings = setting.options
        if setting.compiled:
            settings, start = _for_library(setting.options, setting.compiled)
            code = LibraryAlgorithm(name, str(self.built_in), start=start)
        elif self.function is not None:
            code = OwnCode(self.function)
        elif self.nevergrad is not None:
            code, settings = LibraryAlgorithm(name, "nevergrad"), {"name": self.nevergrad}
        else:
            code, settings = LibraryAlgorithm(name, "scipy"), settings | {"method": self.scipy}
        # The libraries finish their generation, or restart until they are stopped.
        may_overshoot = self.may_overshoot or self.function is None
        rules = may_overshoot, self.may_return_early, timeout
        usual = handled_by_scipy(self.scipy) if self.scipy else ONLY_CONTINUOUS
        return OwnSolver(name, code, settings, *rules, handles=tuple(self.handles or usual))

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_KINDS)}")
        if self.settings and (self.function, self.scipy, self.optimizer) == (None, None, None):
            raise ValueError("only `function`, `scipy` and `optimizer` take `settings`")
        if self.handles and self.function is None:
            raise ValueError("only a `function` declares what it `handles`")
        if self.function is not None and not is_reference(self.function):
            raise ValueError(f"write the function as module:function, not {self.function!r}")
        return self

    @model_validator(mode="after")
    def _settings_are_possible(self) -> Self:
        if self.grid and self.nevergrad is not None:
            raise ValueError("`nevergrad` has no options for `grid` to vary")
        if self.sample and not self.grid:
            raise ValueError("`sample` needs a `grid` to draw from")
        if self.seed and not self.sample:
            raise ValueError("`seed` only seeds the draw of a `sample`, and there is none")
        for option in {"grid", "sample"} & (self.modcma or self.modde or {}).keys():
            raise ValueError(f"write `{option}` beside `{self.built_in}`, not inside it")
        if self.optimizer is not None:
            for option in self.space.not_compiled:
                known = compiled_class(self.optimizer).defaults()
                raise unknown(f"option of {self.optimizer}:", option, known)
        _ = self.expansion  # raises an InputError if there are no settings, or too many
        return self


def _for_library(options: Options, compiled: CompiledOptimizer) -> tuple[Options, Options]:
    """Return the library's arguments and the start. An option means the same on either engine."""
    known = compiled.defaults()
    settings = options | {name: getattr(compiled, name) for name in options if name in known}
    start = {name: settings.pop(name) for name in START_OPTIONS if settings.get(name) is not None}
    return settings, start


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
    def listed(self) -> list[str]:
        """The entries of `algorithms`."""
        return self.algorithms or []

    @property
    def names(self) -> list[str]:
        """The names of all optimizers that run. An own solver need not be in `algorithms`."""
        listed = dict.fromkeys([*self.listed, *self.solvers])
        own = {entry: solver.named(entry) for entry, solver in self.solvers.items()}
        return [name for entry in listed for name in own.get(entry, [entry])]

    @property
    def only_on(self) -> dict[str, InstanceSet]:
        return {
            name: solver.only_on
            for entry, solver in self.solvers.items()
            if solver.only_on
            for name in solver.named(entry)
        }

    def resolve(self) -> list[Algorithm | OwnSolver]:
        return [*self._built_in(), *self.own_solvers()]

    def own_solvers(self) -> list[Algorithm | OwnSolver]:
        """Return what runs each setting of each entry of `solvers`."""
        return [
            solver.resolve(name, setting, self.engines.get(entry, self.engine), self.run_timeout)
            for entry, solver in self.solvers.items()
            for name, setting in solver.named(entry).items()
        ]

    def settings_table(self) -> pd.DataFrame:
        """List the options in which the optimizers of each family differ.

        A family holds all settings of one built-in optimizer, such as `modcma`, or else those of
        one entry of `solvers`. The built-in optimizer itself stays out of a family with a grid,
        or the options that the grid's settings share would seem to have been varied.

        Returns:
            The columns `algorithm`, `family`, `option` and `value`, which is text. Each member of a
            family has a row for each of these options, also where it keeps the default.
        """
        families: dict[str, dict[str, Options]] = defaultdict(dict)
        with_grids = {solver.built_in for solver in self.solvers.values() if solver.grid}
        for algorithm in self._built_in():
            if algorithm.name not in with_grids:
                families[algorithm.name][algorithm.name] = {}
        for entry, solver in self.solvers.items():
            for name, setting in solver.named(entry).items():
                families[solver.built_in or entry][name] = setting.options
        rows = [
            (name, family, option, value)
            for family, members in families.items()
            for option, values in differing_options(members, _class_of(family)).items()
            for name, value in values.items()
        ]
        return pd.DataFrame(rows, columns=["algorithm", "family", "option", "value"], dtype=str)

    def _built_in(self) -> list[Algorithm]:
        names = [name for name in self.listed if name not in self.solvers]
        return [built_in(name, self.engines.get(name, self.engine)) for name in names]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        with_engines = [algorithm.name for algorithm in self._built_in()]
        with_engines += [entry for entry, solver in self.solvers.items() if solver.built_in]
        for name in self.engines.keys() - with_engines:
            raise unknown("algorithm in `engines`", name, with_engines)
        check_names(self.solvers)
        self.own_solvers()  # raises an InputError if a library cannot set an option
        return self


def check_names(solvers: Mapping[str, SolverParameters]) -> None:
    """Refuse a name that two optimizers would share."""
    settings = [
        name + it.suffix for name, solver in solvers.items() for it in solver.expansion.settings
    ]
    for name in {*solvers, *settings}.intersection(NAMES):
        raise InputError(f"{name} is built in. Give the one in `solvers` another name.")
    for name, count in Counter(settings).items():
        if count > 1:
            raise InputError(f"Two settings in `solvers` are called {name}. Rename an entry.")


def _class_of(family: str) -> type[CompiledOptimizer] | None:
    return compiled_class(family) if family in BUILT_IN else None
