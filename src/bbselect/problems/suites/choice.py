"""Choose problems from a suite by their dimensions, functions and instances."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from bbselect.errors import InputError, listing
from bbselect.problems.instances import MAX_INSTANCE, whole_number
from bbselect.problems.suites.suite import BuiltInSuite, Function, Suite, SuiteProblem

_SPAN = re.compile(r"(\d{1,4})(?:-(\d{1,4}))?")
_USUAL_INSTANCES = range(1, 6)
_IOH_OFFSET, _IOH_BLOCK = 1000, 100  # ioh numbers the CEC functions from 1001 and from 1101


def choose(
    suite: Suite,
    dimensions: Sequence[int],
    functions: Sequence[int | str] | None = None,
    instances: Sequence[int] | None = None,
) -> list[SuiteProblem]:
    """Return those of the wanted problems that a suite has, by dimension, function and instance.

    A suite may lack some of the dimensions, and a function may be missing in some of them. It is
    an error if the suite has none of the dimensions, or a function in none of them.
    """
    available = _by_dimension(suite, dimensions)
    if not (known := sorted({function for part in available.values() for function in part})):
        raise no_such_dimension(suite, dimensions)
    if absent := [it for it in functions or () if not _named_by(it, known)]:
        raise InputError(
            f"{suite.name} has no function {listing(absent)}, only {_function_list(suite, known)} "
            f"in {listing(f'{d}d' for d in dimensions)}."
        )
    wanted = dict.fromkeys(it for choice in functions or () for it in _named_by(choice, known))
    problems = [
        SuiteProblem(suite, function, instance, d)
        for d, part in available.items()
        for function in (part if functions is None else filter(part.__contains__, wanted))
        for instance in _instances(suite.instances(function, d), instances)
    ]
    if instances and not problems:
        raise InputError(f"{suite.name} has no instance {listing(instances)}.")
    return problems


def with_ranges_expanded(items: Iterable[Any]) -> list[Any]:
    """Replace each text such as `1-3,8` by its numbers, and keep all other items."""
    expanded: list[Any] = []
    for item in items:
        words = item.replace(",", " ").split() if isinstance(item, str) else []
        if not (words and all(map(_SPAN.fullmatch, words))):
            expanded.append(item)
            continue
        for first, last in _SPAN.findall(item):
            if not (numbers := range(int(first), int(last or first) + 1)):
                raise InputError(f"the range {first}-{last} is empty")
            expanded += numbers
    return expanded


def no_such_dimension(suite: Suite, dimensions: Iterable[object]) -> InputError:
    absent = listing(map(repr, dimensions))
    if not isinstance(suite, BuiltInSuite):
        return InputError(f"{suite.name} has no problem of dimension {absent}.")
    return InputError(f"{suite.name} has no dimension {absent}, only {_span(suite.by_dimension)}.")


def _by_dimension(suite: Suite, dimensions: Sequence[int]) -> dict[int, Sequence[Function]]:
    """List each dimension's functions. A user's function has the same number in all of them."""
    available = {d: suite.functions(d) for d in dimensions}
    if isinstance(suite, BuiltInSuite):
        return available
    names = dict.fromkeys(it.name for part in available.values() for it in part)
    numbered = {name: Function(number, name) for number, name in enumerate(names, 1)}
    return {d: [numbered[it.name] for it in part] for d, part in available.items()}


def _named_by(choice: int | str, functions: Sequence[Function]) -> list[Function]:
    """Find a function by its name, which may be a number too, or else by its number."""
    return (
        [it for it in functions if it.name == str(choice)]
        or [it for it in functions if it.number == choice]
        or [it for it in functions if it.number > _IOH_OFFSET and it.number % _IOH_BLOCK == choice]
    )


def _instances(count: int | None, wanted: Sequence[int] | None) -> Sequence[int]:
    if wanted is None:
        return _USUAL_INSTANCES if count is None else range(1, count + 1)
    numbers = (whole_number("An instance", it, 1, MAX_INSTANCE) for it in wanted)
    return [it for it in numbers if count is None or it <= count]


def _function_list(suite: Suite, functions: Sequence[Function]) -> str:
    if isinstance(suite, BuiltInSuite) and (suite.origin or suite.library):
        return _span([it.number for it in functions])
    return listing((it.label for it in functions), 24)


def _span(numbers: Collection[int]) -> str:
    is_unbroken = len(numbers) == max(numbers) - min(numbers) + 1 > 2
    return f"{min(numbers)} to {max(numbers)}" if is_unbroken else listing(sorted(numbers), 30)
