"""Expand lists of values into the settings of an optimizer, and give each setting a name."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.problems.instances import MAX_DIMENSION, MIN_DIMENSION

MOST_SETTINGS = 5000
_MOST_DRAWS = 30 * MOST_SETTINGS  # enough to find every setting of a grid that could be run whole
_MOST_NUMBERS_IN_NAME = 5

Options = dict[str, Any]


@dataclass(frozen=True)
class Setting:
    """One combination of options.

    Attributes:
        suffix: Follows the grid's name in results, such as `-active-IPOP`.
        options: The options as the user gave them.
        compiled: The compiled optimizer with those of the options that it has, if there is one.
    """

    suffix: str
    options: Options
    compiled: CompiledOptimizer | None


@dataclass(frozen=True)
class Expansion:
    """The settings of a grid, and why each impossible combination that was met is left out."""

    settings: list[Setting]
    left_out: list[str]


@dataclass(frozen=True)
class Grid:
    """All combinations of some options' values.

    Attributes:
        shared: The options that every setting has.
        axes: The values to combine, by option. Without any, the grid is a single setting.
        optimizer: The compiled class that checks the options which it knows, if there is one.
    """

    shared: Options
    axes: Mapping[str, Sequence[Any]]
    optimizer: type[CompiledOptimizer] | None = None

    def __post_init__(self) -> None:
        for option, value in self.shared.items():
            self._check_shared(option, value)
        for option, values in self.axes.items():
            words = [self._word(option, value) for value in values]
            for position, word in enumerate(words):
                if word in words[:position]:
                    raise InputError(f"`grid` lists {values[position]!r} twice for {option}.")

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes.values()))

    @property
    def not_compiled(self) -> list[str]:
        """The options that the compiled class does not have."""
        return [option for option in (*self.shared, *self.axes) if option not in self._defaults]

    def whole(self) -> Expansion:
        if self.size > MOST_SETTINGS:
            raise InputError(
                f"`grid` spans {self.size:,} settings, and at most {MOST_SETTINGS:,} can run. "
                "List fewer values, or draw some of the settings with `sample: 200`."
            )
        return self._expand(self._in_order(), self.size)

    def sample(self, size: int, seed: int) -> Expansion:
        """Draw distinct, possible settings. A larger sample begins with the smaller one."""
        expansion = self._expand(self._at_random(seed), size)
        if (found := len(expansion.settings)) < size:
            raise InputError(
                f"`sample` is {size:,}, but `grid` gives only {found:,} possible settings. "
                "Lower `sample`, or leave it out to run them all."
            )
        return expansion

    def _in_order(self) -> Iterator[tuple[int, ...]]:
        return product(*(range(len(values)) for values in self.axes.values()))

    def _at_random(self, seed: int) -> Iterator[tuple[int, ...]]:
        """Yield distinct combinations, as the position of each option's value.

        A hash takes the place of a generator, so the draws depend neither on the order of the
        options nor on NumPy's version.
        """
        seen = set()
        for draw in range(_MOST_DRAWS):
            positions = tuple(
                int(fingerprint(seed, draw, option), 16) % len(values)
                for option, values in self.axes.items()
            )
            if positions not in seen:
                seen.add(positions)
                yield positions
            if len(seen) == self.size:
                return

    def _expand(self, combinations: Iterator[tuple[int, ...]], most: int) -> Expansion:
        settings, left_out = [], []
        for positions in combinations:
            pairs = zip(self.axes.items(), positions, strict=True)
            try:
                settings.append(self._setting({option: values[i] for (option, values), i in pairs}))
            except InputError as error:
                left_out.append(str(error))
            if len(settings) == most:
                break
        if not settings:
            raise InputError("No setting of `grid` is possible. " * bool(self.axes) + left_out[0])
        return Expansion(settings, left_out)

    def _setting(self, chosen: Options) -> Setting:
        options, compiled = self.shared | chosen, None
        if self.optimizer:
            compiled = self.optimizer(**{k: v for k, v in options.items() if k in self._defaults})
            _check_some_dimension_suits(compiled)
        return Setting(self._suffix(chosen), options, compiled)

    def _suffix(self, chosen: Options) -> str:
        """Name a setting by the values that differ from the defaults, in the options' own order.

        So a name, and with it the seeds and the stored runs, stays the same when the grid grows.
        """
        order = [*self._defaults, *sorted(self.not_compiled)]
        words = [self._word(option, chosen[option]) for option in order if option in chosen]
        return f"-{'-'.join(filter(None, words)) or 'defaults'}" if chosen else ""

    def _word(self, option: str, value: Any) -> str:
        """Return what stands for a value in a name. A default has no word."""
        if self.optimizer and option in self._defaults:
            value = self.optimizer.checked(option, value)
            if value == self._defaults[option]:
                return ""
        if value is True:
            return option
        text = as_text(value).replace(" ", "_")
        return text if self._only_this_takes(option, value) else f"{option}={text}"

    def _only_this_takes(self, option: str, value: Any) -> bool:
        """Say whether a value, such as `IPOP`, is a text that no other option could have."""
        if not (self.optimizer and isinstance(value, str)):
            return False
        return [other for other in self._defaults if self.optimizer.takes(other, value)] == [option]

    def _check_shared(self, option: str, value: Any) -> None:
        if option in self.axes:
            raise InputError(f"{option} is set both in `grid` and beside it. Remove one of them.")
        if self.optimizer and option in self._defaults:
            try:
                self.optimizer.checked(option, value)
            except InputError as error:
                hint = " To run each value of a list, put it under `grid`."
                raise InputError(f"{error}{hint * isinstance(value, list)}") from None

    @property
    def _defaults(self) -> Mapping[str, Any]:
        return self.optimizer.defaults() if self.optimizer else {}


def differing_options(
    settings: Mapping[str, Options], optimizer: type[CompiledOptimizer] | None
) -> dict[str, dict[str, str]]:
    """Return each option in which some named settings differ, with its value in each as text."""
    defaults = optimizer.defaults() if optimizer else {}

    def value(option: str, options: Options) -> str:
        if optimizer and option in defaults:
            return as_text(optimizer.checked(option, options.get(option, defaults[option])))
        return as_text(options[option]) if option in options else "default"

    given = dict.fromkeys(option for options in settings.values() for option in options)
    table = {it: {name: value(it, options) for name, options in settings.items()} for it in given}
    return {option: values for option, values in table.items() if len({*values.values()}) > 1}


def as_text(value: Any) -> str:
    """Write an option's value as in YAML, but without commas, and a long one as a fingerprint."""
    if isinstance(value, str):
        return value
    if not isinstance(value, list | tuple | dict):
        return json.dumps(value).removesuffix(".0")
    is_short = not isinstance(value, dict) and 0 < len(value) <= _MOST_NUMBERS_IN_NAME
    if is_short and all(map(np.isscalar, value)):
        return "_".join(map(as_text, value))
    return fingerprint(value)[:8]


def _check_some_dimension_suits(optimizer: CompiledOptimizer) -> None:
    errors = []
    for dimension in range(MIN_DIMENSION, MAX_DIMENSION + 1):
        try:
            return optimizer.check_dimension(dimension)
        except InputError as error:
            errors.append(error)
    raise errors[0]
