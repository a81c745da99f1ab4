"""A suite whose problems a user's function returns."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import signature
from typing import Any, Protocol

from bbselect.errors import InputError
from bbselect.failures import describe_error
from bbselect.fingerprints import fingerprint
from bbselect.jit.global_generators import seeded_generators
from bbselect.problems.foreign import as_problems
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.suite import Function

_Instances = dict[str, list[ProblemLike]]  # by the name of their function


class Code(Protocol):
    """A function that is named as `module:function`."""

    @property
    def reference(self) -> str: ...

    @property
    def key(self) -> str: ...

    def load(self, settings: Iterable[object] = ()) -> Callable[..., Any]: ...


@dataclass(frozen=True, eq=False)
class OwnSuite:
    """The problems that `code` returns when it is called with `settings`.

    The function also gets the argument `dimension` if it has one. It returns a dict from names to
    a problem or to a list of instances, or else a list of problems.
    """

    name: str
    code: Code
    settings: Mapping[str, Any] = field(default_factory=dict)
    is_compiled = False

    @property
    def key(self) -> str:
        return fingerprint(self.name, self.code, dict(self.settings))

    @property
    def owner(self) -> str:
        return self.code.reference.partition(":")[0]

    def functions(self, dimension: int) -> Sequence[Function]:
        return list(map(Function._make, enumerate(self._problems(dimension), 1)))

    def instances(self, function: Function, dimension: int) -> int:
        return len(self._problems(dimension)[function.name])

    def build(self, function: Function, instance: int, dimension: int) -> ProblemLike:
        return self._problems(dimension)[function.name][instance - 1]

    def check_is_repeatable(self, dimension: int) -> None:
        """Refuse a function whose problems differ between calls, since every process calls it."""
        first, second = (
            {name: [it.key for it in problems] for name, problems in self._call(dimension).items()}
            for _ in range(2)
        )
        if first != second:
            raise InputError(
                f"{self.code.reference} returns other problems each time that it is called. "
                "Give its random generator a seed."
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self.code, self.settings)

    @cached_property
    def _returned(self) -> dict[int, _Instances]:
        return {}

    def _problems(self, dimension: int) -> _Instances:
        if dimension not in self._returned:
            self._returned[dimension] = self._call(dimension)
        return self._returned[dimension]

    def _call(self, dimension: int) -> _Instances:
        """Call the user's function, and keep the problems that have this dimension."""
        reference, settings = self.code.reference, dict(self.settings)
        try:
            with seeded_generators(1):
                make = self.code.load(settings.values())
                if "dimension" in signature(make).parameters:
                    settings["dimension"] = dimension
                by_name = _by_function(make(**settings))
        except (Exception, SystemExit) as error:
            raise InputError(f"{reference} gives no suite: {describe_error(error)}") from error
        return {
            name: instances
            for name, problems in by_name.items()
            if (instances := [it for it in problems if it.dimension == dimension])
        }


def _by_function(returned: Any) -> _Instances:
    """Group problems by their function. In a list, problems of one name are its instances."""
    if isinstance(returned, Mapping):
        if max(Counter(map(str, returned)).values(), default=1) > 1 or "" in returned:
            raise InputError("the names in its dict must differ as text, and must not be empty.")
        return {str(name): as_problems(problems) for name, problems in returned.items()}
    by_name: _Instances = {}
    for position, problem in enumerate(as_problems(returned), 1):
        name = getattr(problem, "name", "")
        by_name.setdefault(name if name.isidentifier() else f"#{position}", []).append(problem)
    return by_name
