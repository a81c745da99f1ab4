"""The suites by name, for the pipelines and for `bb.suite`."""

from collections.abc import Callable, Iterable, Mapping
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from bbselect.errors import InputError, did_you_mean
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.suites.choice import choose, with_ranges_expanded
from bbselect.problems.suites.compiled import COMPILED_SUITES
from bbselect.problems.suites.families import FAMILY_SUITE
from bbselect.problems.suites.libraries import COCOEX_SUITES, LIBRARY_SUITES
from bbselect.problems.suites.own import OwnSuite
from bbselect.problems.suites.suite import BuiltInSuite, Suite

SUITES = {it.name: it for it in (*COCOEX_SUITES, *COMPILED_SUITES, *LIBRARY_SUITES, FAMILY_SUITE)}


def built_in_suite(name: str) -> BuiltInSuite:
    if name in SUITES:
        return SUITES[name]
    raise InputError(
        f"Unknown suite {name!r}. {did_you_mean(str(name).lower(), SUITES)} "
        "Write a suite of your own as module:function."
    )


def origin_of(name: str) -> str:
    """Name the basic functions that a suite is built from. Related suites share the name."""
    return SUITES[name].origin or name if name in SUITES else name


def suite(
    name: str,
    dimensions: int | Iterable[int],
    functions: int | str | Iterable[int | str] | None = None,
    instances: int | str | Iterable[int] | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
) -> list[ProblemLike]:
    """Return the problems of a test suite, ordered by dimension, then function, then instance.

    Args:
        name: `bbob` for the 24 BBOB functions with their own values, `ma-bbob` for the same
            functions rescaled as in the study, or `families` for the random problems that `auto`
            trains on. These three are compiled. Libraries evaluate `cec2017`, `cec2022`,
            `cec2013-niching`, `sbox`, `star-discrepancy`, `bbob-boxed`, `bbob-largescale` and
            `bbob-noisy`. A name `module:function` stands for the problems that it returns.
        dimensions: One or more dimensions that the suite has.
        functions: The numbers or names of the functions, or a text such as `"1-3,8"`. The default
            is all of them.
        instances: The numbers of the instances of each function. The default is the first five,
            or all if there is a fixed number of them. A CEC function has only one.
        settings: The keyword arguments of a `module:function`.

    Examples:
        >>> problems = bb.suite("bbob", dimensions=[2, 5], functions=[1, 8], instances=1)
        >>> problems[1]
        <BBOB f8, instance 1, in 2d>
        >>> problems[1].least_value
        149.15
        >>> len(bb.suite("cec2022", dimensions=10))
        12
    """
    chosen: Suite
    if ":" in str(name):
        chosen = OwnSuite(name, _Imported(name), settings or {})
    else:
        chosen = built_in_suite(name)
        chosen.check_installed()
        if settings:
            raise InputError(f"{name} is built in, and takes no `settings`.")
    wanted = None if functions is None else _several(functions)
    numbers = None if instances is None else _several(instances)
    return [
        problem.built
        for dimension in _several(dimensions)
        for problem in choose(chosen, [dimension], wanted, numbers)
    ]


class _Imported(NamedTuple):
    """A user's function that is imported into their own process in the usual way."""

    reference: str
    key: str = ""

    def load(self, settings: Iterable[object] = ()) -> Callable[..., Any]:
        return resolve_name(self.reference)


def _several(choice: object) -> list[Any]:
    is_many = isinstance(choice, Iterable) and not isinstance(choice, str)
    items: Any = choice if is_many else [choice]
    return with_ranges_expanded(it.item() if isinstance(it, np.generic) else it for it in items)
