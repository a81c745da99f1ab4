"""What a suite is, and how one of its problems is named and sent to another process."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib import metadata, util
from typing import Any, NamedTuple, Protocol

from numpy.typing import ArrayLike

from bbselect.code_versions import code_version
from bbselect.errors import InputError
from bbselect.failures import describe_error
from bbselect.fingerprints import fingerprint
from bbselect.problems.box import Box
from bbselect.problems.protocol import Kernel, ProblemLike

BBOB_ORIGIN, CEC_ORIGIN = "bbob", "cec2017"

_release = cache(metadata.version)


class Function(NamedTuple):
    """A function of a suite. Its instances are shifted, rotated or otherwise varied copies."""

    number: int
    name: str = ""

    @property
    def label(self) -> str:
        return self.name or f"f{self.number:02}"


class Suite(Protocol):
    """A named set of problems. It can be pickled, even where its problems cannot."""

    @property
    def name(self) -> str: ...

    @property
    def key(self) -> str:
        """A fingerprint of the code that makes the problems."""

    @property
    def owner(self) -> str | None:
        """The name of the subprocess that has to build the problems, if they are a user's."""

    @property
    def is_compiled(self) -> bool: ...

    def functions(self, dimension: int) -> Sequence[Function]:
        """List the functions that exist in a dimension."""

    def instances(self, function: Function, dimension: int) -> int | None:
        """Count a function's instances. None means that there is no limit."""

    def build(self, function: Function, instance: int, dimension: int) -> ProblemLike: ...


class Library(NamedTuple):
    """A package that evaluates a suite's problems."""

    module: str
    package: str
    extra: str = ""  # the extra of bbselect that installs it


@dataclass(frozen=True, eq=False)
class BuiltInSuite:
    """A suite that bbselect or one of its libraries defines.

    Attributes:
        name: The name under which it is registered.
        by_dimension: The functions that each of its dimensions has.
        build: Makes a problem from its function, instance and dimension.
        instance_count: The number of instances of each function. None means no limit.
        library: The package that evaluates the problems, unless they are compiled.
        origin: The suite whose basic functions this one is built from, if there is one.
    """

    name: str
    by_dimension: Mapping[int, Sequence[Function]]
    build: Callable[[Function, int, int], ProblemLike]
    instance_count: int | None = None
    library: Library | None = None
    origin: str = ""
    owner: None = None

    @property
    def key(self) -> str:
        self.check_installed()
        release = self.library and _release(self.library.package)
        module = getattr(self.build, "func", self.build).__module__
        return fingerprint(self.name, code_version(module), release)

    @property
    def is_compiled(self) -> bool:
        return self.library is None

    def functions(self, dimension: int) -> Sequence[Function]:
        return self.by_dimension.get(dimension, ())

    def instances(self, function: Function, dimension: int) -> int | None:
        return self.instance_count

    def check_installed(self) -> None:
        if self.library and util.find_spec(self.library.module) is None:
            raise InputError(
                f"The suite {self.name} needs the module {self.library.module}: install bbselect's "
                f"`{self.library.extra}` extra, or run `pip install {self.library.package}`."
            )


@dataclass(frozen=True, eq=False)
class SuiteProblem(ProblemLike):
    """A problem that is built only when it is first used, in the process that uses it.

    Libraries' problems and users' closures cannot be pickled, so workers receive this instead.

    Attributes:
        best_found: Stands in for the least value of a problem that does not state one.
    """

    suite: Suite
    function: Function
    instance: int
    variables: int
    best_found: float | None = None

    @cached_property
    def built(self) -> ProblemLike:
        return self.suite.build(self.function, self.instance, self.variables)

    @property
    def name(self) -> str:
        return f"{self.suite.name}-{self.function.label}-i{self.instance}"

    @property
    def dimension(self) -> int:
        return self.variables

    @property
    def key(self) -> str:
        return fingerprint(*self.__reduce__()[1])

    @property
    def seed_key(self) -> str:
        return self.built.seed_key

    @property
    def box(self) -> Box:
        return self.built.box

    @property
    def least_value(self) -> float | None:
        return self.built.least_value if self.best_found is None else self.best_found

    @property
    def kernel(self) -> Kernel | None:
        return self.built.kernel

    @property
    def has_hard_bounds(self) -> bool:
        return self.built.has_hard_bounds

    def __call__(self, X: ArrayLike) -> Any:
        problem = self.built
        try:
            return problem(X)
        except Exception as error:
            raise InputError(f"{self!r} failed: {describe_error(error)}") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

    def __repr__(self) -> str:
        return f"{self.name} ({self.dimension}d)"
