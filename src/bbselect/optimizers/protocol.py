"""What an optimizer is, on each engine. All of them minimise in the standard box [-5, 5]^d."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache, partial
from typing import Any, ClassVar, Self

import numpy as np

from bbselect.arrays import Floats
from bbselect.errors import InputError, unknown
from bbselect.fingerprints import fingerprint
from bbselect.jit.streams import Streams
from bbselect.optimizers.options import Name, Point, Points, to_standard_box
from bbselect.problems.box import Box

Objective = Callable[[Floats], float]

Solver = Callable[[Objective, int, int, int], object]
"""An optimizer written as a plain Python function: `solver(objective, dimension, budget, seed)`.

The objective records the progress, so the return value is ignored. Once the run is over, the
objective raises `RunOver` instead of evaluating.
"""

START_OPTIONS = ("x0", "population")  # these are given in the problem's own coordinates
_MOST_NUMBERS_IN_LABEL = 5


class RunOver(BaseException):
    """The budget is spent or the target is reached. `except Exception` does not catch this."""


@dataclass(frozen=True, kw_only=True)
class CompiledOptimizer(ABC):
    """An optimizer with its options. It asks for points and is told their values.

    A subclass declares each option as a field, with a type from `options`. Its `start` copies the
    options into the state, so other values need no new compilation.

    Attributes:
        name: The optimizer's name in results. By default it is made from the class and the options.
        x0: The start point, in the problem's own coordinates.
        ask: The compiled function `(state, run, points) -> count`. It writes the run's next
            candidates into the first rows of `points`. A count of 0 ends the run.
        tell: The compiled function `(state, run, values)`. It takes the values of those
            candidates, with inf in place of NaN. The batch that ends a run is not told.
        compiled_only: The options that the optimizer's library cannot set.
        runs_alone: Whether its state holds a single run only, so that runs must take turns.
        yaml_entry: The entry of `solvers` that also takes the library's other arguments, if any.
    """

    name: Name = None
    x0: Point = None

    ask: ClassVar[Callable[..., int]]
    tell: ClassVar[Callable[..., None]]
    compiled_only: ClassVar[tuple[str, ...]] = ()
    runs_alone: ClassVar[bool] = False
    yaml_entry: ClassVar[str | None] = None

    def __new__(cls, **options: Any) -> Self:
        for name in sorted(options.keys() - {it.name for it in fields(cls)}):
            route = (
                f" An argument that only the library {cls.yaml_entry} has goes into an entry of "
                f"`solvers` in YAML, as `{cls.yaml_entry}: {{{name}: ...}}`, and runs on it."
            )
            error = unknown(f"option of {cls.__name__}:", name, cls.defaults())
            raise InputError(f"{error}{route if cls.yaml_entry else ''}")
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for option in fields(self):
            value = self.checked(option.name, getattr(self, option.name))
            object.__setattr__(self, option.name, value)

    @classmethod
    @cache
    def defaults(cls) -> Mapping[str, Any]:
        """Return the default of each option that a user can set, without the name."""
        return {it.name: it.default for it in fields(cls) if it.repr and it.name != "name"}

    @classmethod
    def checked(cls, name: str, value: Any) -> Any:
        """Return one option's value in its standard form, or raise an `InputError`."""
        option = cls.__dataclass_fields__[name]
        if value is not None or option.default is not None:
            for check in getattr(option.type, "__metadata__", ()):
                value = check(name, value)
        return value

    @classmethod
    def takes(cls, name: str, value: Any) -> bool:
        """Say whether an option can have this value."""
        try:
            cls.checked(name, value)
        except InputError:
            return False
        return True

    @abstractmethod
    def start(self, streams: Streams, dimension: int, budget: int) -> Any:
        """Return the first state, a named tuple that holds one run for each random stream.

        An array whose content differs between runs has the run as its first axis.
        """

    @abstractmethod
    def largest_batch(self, dimension: int, budget: int) -> int:
        """Return the largest number of candidates that one `ask` writes."""

    def check_dimension(self, dimension: int) -> None:  # noqa: B027  # most options suit any
        """Raise an `InputError` if the options contradict each other in this dimension."""

    @property
    def changed_options(self) -> dict[str, Any]:
        """The options whose values differ from the defaults, without the name."""
        return {
            name: value
            for name, default in self.defaults().items()
            if (value := getattr(self, name)) != default
        }

    @property
    def label(self) -> str:
        """The name in results, such as `ModularCMA(sigma0=1)`."""
        shown = ", ".join(f"{key}={_shown(value)}" for key, value in self.changed_options.items())
        return self.name or type(self).__name__ + (f"({shown})" if shown else "")

    def library_settings(self) -> dict[str, Any]:
        """Translate the changed options into arguments of the library's adapter."""
        return self.changed_options

    def for_box(self, box: Box) -> Self:
        """Check that the options suit a problem's box, and map the start to the standard box."""
        self.check_dimension(box.dimension)
        start = {name: getattr(self, name, None) for name in START_OPTIONS}
        mapped = _mapped(start, box)
        return replace(self, **mapped) if mapped else self

    def first_point(self, dimension: int, default: float = 0.0) -> Floats:
        """Return `x0` as an array (d,), or else the point whose coordinates are all `default`."""
        return np.full(dimension, default if self.x0 is None else self.x0, np.float64)

    def given_points(self, dimension: int) -> Floats:
        """Return the points (n, d) that the user wants evaluated first. There may be none."""
        return np.tile(self.first_point(dimension), (int(self.x0 is not None), 1))


@dataclass(frozen=True, kw_only=True)
class PopulationOptimizer(CompiledOptimizer):
    """An optimizer that starts from a population, which is drawn uniformly unless it is given.

    Attributes:
        population: The whole first population (n, d), in the problem's own coordinates.
        size_option: The name of the option that sets the size of the population.
    """

    population: Points = None

    size_option: ClassVar[str]

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.population is None:
            return
        if self.x0 is not None:
            raise InputError("Give x0 or population, not both. x0 can be a row of the population.")
        rows, size = np.shape(self.population)[0], getattr(self, self.size_option)
        if size not in (None, rows):
            raise InputError(f"population has {rows} points, but {self.size_option} is {size}.")
        size_type: Any = self.__dataclass_fields__[self.size_option].type
        for check in size_type.__metadata__:
            check("The number of points in population", rows)

    @abstractmethod
    def default_size(self, dimension: int) -> int:
        """Return the size of the population if no option sets it."""

    def size(self, dimension: int) -> int:
        if self.population is not None:
            return np.shape(self.population)[0]
        return getattr(self, self.size_option) or self.default_size(dimension)

    def given_points(self, dimension: int) -> Floats:
        if self.population is None:
            return super().given_points(dimension)
        return np.array(self.population, np.float64).reshape(self.size(dimension), dimension)


@dataclass(frozen=True)
class SolverWithStart:
    """A library's solver, and a start that is still in the problem's own coordinates."""

    solve: Callable[..., object]
    start: Mapping[str, Any]

    def for_box(self, box: Box) -> Solver:
        return partial(self.solve, **_mapped(self.start, box))

    def __call__(self, objective: Objective, dimension: int, budget: int, seed: int) -> object:
        return self.for_box(Box.standard(dimension))(objective, dimension, budget, seed)


def _mapped(start: Mapping[str, Any], box: Box) -> dict[str, Any]:
    given = {name: points for name, points in start.items() if points is not None}
    return {name: to_standard_box(name, points, box) for name, points in given.items()}


def _shown(value: Any) -> str:
    """Write a value exactly, or as a short fingerprint if it holds many numbers."""
    if not isinstance(value, tuple):
        return repr(value).removesuffix(".0")
    if hasattr(value, "_fields") or np.size(value) > _MOST_NUMBERS_IN_LABEL:
        return f"#{fingerprint(value)[:8]}"
    return f"[{', '.join(map(_shown, value))}]"
