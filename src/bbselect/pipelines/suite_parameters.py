"""The parameters that say which suites a pipeline takes its problems from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from bbselect.errors import listing
from bbselect.pipelines.parameters import BudgetFactor, ListOf, Parameters, SetOf
from bbselect.problems.suites.choice import with_ranges_expanded
from bbselect.problems.suites.own import OwnSuite
from bbselect.problems.suites.registry import SUITES, built_in_suite
from bbselect.problems.suites.suite import Suite
from bbselect.running.own_code import OwnCode, is_reference
from bbselect.running.suite_table import UNSCALED_BBOB
from bbselect.selection.transfer.design import TOGETHER
from bbselect.workflow.suite_shards import SuitePart

_RESERVED = ("generated", UNSCALED_BBOB)  # the study's own kinds of problem


def _numbers(given: Any) -> Any:
    """Read numbers that are given as text, in which `1-3` stands for 1, 2 and 3."""
    items = given.split() if isinstance(given, str) else given
    return with_ranges_expanded(items) if isinstance(items, list) else given


Functions = Annotated[SetOf[int | str], BeforeValidator(_numbers)]
Instances = Annotated[SetOf[Annotated[int, Field(ge=1, le=9999)]], BeforeValidator(_numbers)]


class SuiteParameters(Parameters):
    """One suite, which docs/suites.md describes. A plain name stands for its defaults."""

    name: Annotated[str, Field(min_length=1)]
    source: str | None = None
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    functions: Functions | None = None
    instances: Instances | None = None
    search_factor: BudgetFactor = 4000

    @property
    def suite(self) -> Suite:
        if self.source is None:
            return built_in_suite(self.name)
        return OwnSuite(self.name, OwnCode(self.source), self.settings)

    def part(self, dimensions: Sequence[int]) -> SuitePart:
        chosen = sorted(dimensions), self.functions, self.instances
        return SuitePart(self.suite, *chosen, self.search_factor)

    @model_serializer(mode="wrap")
    def _as_typed(self, dump: SerializerFunctionWrapHandler) -> Any:
        """Show only what differs from the defaults, in reports and in messages about changes."""
        defaults = dump(SuiteParameters(name=self.name)) if self.name in SUITES else {}
        changed = {key: it for key, it in dump(self).items() if it and it != defaults.get(key)}
        return {"name": self.name} | changed if changed else self.name

    @model_validator(mode="before")
    @classmethod
    def _a_reference_names_its_suite(cls, given: Any) -> Any:
        given = {"name": given} if isinstance(given, str) else given
        if not isinstance(given, dict):
            return given
        name, source = given.get("name"), given.get("source")
        return given | {"name": name or source, "source": source or _if_reference(name)}

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.source is None:
            built_in_suite(self.name)
            if self.settings:
                raise ValueError(f"{self.name} is built in, and takes no `settings`")
            return self
        if not is_reference(self.source):
            raise ValueError(f"write the source as module:function, not {self.source!r}")
        if self.name in (*SUITES, *_RESERVED):
            raise ValueError(f"the name {self.name} is built in; give your suite another")
        if TOGETHER in self.name:
            raise ValueError(f"a suite's name cannot contain {TOGETHER}, which joins two suites")
        return self


def _if_reference(name: Any) -> str | None:
    return name if isinstance(name, str) and ":" in name else None


def _one_as_list(given: Any) -> Any:
    if isinstance(given, dict) and not given.keys() & SuiteParameters.model_fields:
        raise ValueError("write the suites as a list, such as [bbob, {name: cec2022}]")
    return [given] if isinstance(given, dict) else given


def _named_apart(suites: list[SuiteParameters]) -> list[SuiteParameters]:
    if repeated := [name for name, n in Counter(it.name for it in suites).items() if n > 1]:
        raise ValueError(f"lists {listing(repeated)} more than once")
    return suites


Suites = Annotated[
    ListOf[SuiteParameters], BeforeValidator(_one_as_list), AfterValidator(_named_apart)
]


def check_parts(parts: Sequence[SuitePart], dimensions: Sequence[int]) -> None:
    """Refuse what a built-in suite lacks, and a dimension that none of the suites has.

    A user's suite is checked when its problems are listed, because that runs their code.
    """
    built_in = [part for part in parts if part.suite.owner is None]
    covered = {problem.dimension for part in built_in for problem in part.chosen()}
    if len(built_in) == len(parts) and (empty := [d for d in dimensions if d not in covered]):
        replace(parts[0], dimensions=empty).chosen()  # raises an error that says what it has
