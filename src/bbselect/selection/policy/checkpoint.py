"""The state of a training between two rounds, and its form as plain arrays."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Self

import numpy as np

from bbselect.arrays import Floats
from bbselect.selection.policy.learning import Learner


@dataclass
class Checkpoint:
    """Holds all that the remaining rounds depend on, besides the plan."""

    learner: Learner
    rewards: list[float]  # the mean reward of each finished round

    def to_arrays(self) -> dict[str, Floats]:
        return {"rewards": np.array(self.rewards), **dict(_arrays_in(self.learner, "learner"))}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> Self:
        return cls(_filled(Learner.untrained(0), "learner", arrays), arrays["rewards"].tolist())


def _arrays_in(part: Any, name: str) -> Iterator[tuple[str, Floats]]:
    """Yield the arrays in nested dataclasses, with names such as `learner.actor.first`."""
    if is_dataclass(part):
        for field in fields(part):
            yield from _arrays_in(getattr(part, field.name), f"{name}.{field.name}")
    else:
        yield name, part


def _filled(part: Any, name: str, arrays: Mapping[str, Floats]) -> Any:
    """Return a copy of nested dataclasses that holds these arrays in place of its own."""
    if not is_dataclass(part) or isinstance(part, type):
        return arrays[name]
    names = [field.name for field in fields(part)]
    return replace(part, **{it: _filled(getattr(part, it), f"{name}.{it}", arrays) for it in names})
