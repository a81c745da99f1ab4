"""The kinds of problem, and what an optimizer is told about a problem before it starts."""

from typing import Literal, NamedTuple, Self

import numpy as np

from bbselect.arrays import Bools, Floats
from bbselect.problems.box import LOWER, UPPER

Kind = Literal["continuous", "mixed-integer", "constrained", "bi-objective"]

CONTINUOUS: Kind = "continuous"  # one objective of real variables, with no constraints
MIXED_INTEGER: Kind = "mixed-integer"
CONSTRAINED: Kind = "constrained"
BI_OBJECTIVE: Kind = "bi-objective"


class Shape(NamedTuple):
    """The variables, constraints and objectives of a problem, as an optimizer sees them."""

    lower: Floats  # (d,)
    upper: Floats  # (d,)
    x0: Floats  # (d,) a feasible point to start from
    is_integer: Bools  # (d,)
    number_of_constraints: int = 0
    number_of_objectives: int = 1

    @classmethod
    def standard(cls, dimension: int) -> Self:
        """Return the shape of a continuous problem, which is seen in the standard box."""
        lower, upper, centre = (np.full(dimension, it) for it in (LOWER, UPPER, 0.0))
        return cls(lower, upper, centre, np.zeros(dimension, np.bool_))


def kind_of(problem: object) -> Kind:
    """Only a problem that is not continuous has to state its kind."""
    return getattr(problem, "kind", CONTINUOUS)
