"""Which kinds of problem an optimizer handles, and what it is told about them."""

from collections.abc import Collection
from typing import Any, Protocol

from numpy.typing import ArrayLike

from bbselect.arrays import Bools, Floats
from bbselect.problems.kinds import CONTINUOUS, MIXED_INTEGER, Kind

Kinds = tuple[Kind, ...]

ONLY_CONTINUOUS: Kinds = (CONTINUOUS,)


class DescribedObjective(Protocol):
    """What a solver can know of its objective. docs/extending.md describes each attribute."""

    lower: Floats
    upper: Floats
    x0: Floats
    is_integer: Bools
    number_of_constraints: int
    number_of_objectives: int

    def __call__(self, X: ArrayLike, /) -> Any: ...

    def constraints(self, X: ArrayLike, /) -> Floats: ...


def can_run(handles: Collection[Kind], kind: Kind) -> bool:
    """An optimizer for real variables also runs on integers, which are rounded as in COCO."""
    return kind in handles or (kind == MIXED_INTEGER and CONTINUOUS in handles)
