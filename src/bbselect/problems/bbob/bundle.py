"""Several instances of one BBOB function, whose runs advance together.

COCO has few runs on each instance. Setting them up and adding outliers would then take as long as
the runs themselves, and in a bundle the instances share that work. No run's result changes.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bbselect.arrays import Floats, Ints
from bbselect.fingerprints import fingerprint
from bbselect.jit.decorators import lean_kernel
from bbselect.problems.bbob.problem import BBOB
from bbselect.problems.box import Box
from bbselect.problems.mixture import Mixture
from bbselect.problems.protocol import Kernel, ProblemLike


class _Tables(NamedTuple):
    components: Ints  # the same for all instances of a function
    numbers: Floats  # (members, length)
    least_values: Floats  # (members,)
    counts: Ints  # (members, runs on each) how many rows of the batch each run has
    observed: Floats  # (capacity,) receives the values themselves


class Bundle(ProblemLike):
    """Each member gets an equal share of the runs, in order. Progress is measured as precision."""

    def __init__(self, members: Sequence[BBOB]) -> None:
        self.members = members

    @property
    def box(self) -> Box:
        return self.members[0].box

    @property
    def key(self) -> str:
        return fingerprint(*(member.key for member in self.members))

    @property
    def least_value(self) -> float:
        return 0.0

    def __call__(self, X: ArrayLike) -> Any:
        raise TypeError("The value of a point in a bundle depends on the run that asks for it.")

    def kernel_for(self, counts: Ints, observed: Floats) -> Kernel:
        """Return a kernel that writes precisions, for the batch that has these two arrays."""
        function, first = self.members[0].kernel
        numbers = np.array([member.kernel.data.numbers for member in self.members])
        least_values = np.array([member.least_value for member in self.members])
        by_member = counts.reshape(len(self.members), -1)
        tables = _Tables(first.components, numbers, least_values, by_member, observed)
        return Kernel(_member_by_member(function), tables)

    def __repr__(self) -> str:
        return " or ".join(map(repr, self.members))


@cache
def _member_by_member(evaluate: Any) -> Callable[[_Tables, Floats, Floats], None]:
    def evaluate_members(tables: _Tables, points: Floats, precisions: Floats) -> None:
        end = 0
        for member in range(len(tables.numbers)):
            first = end
            for count in tables.counts[member]:
                end += count
            mixture = Mixture(tables.components, tables.numbers[member], False)
            evaluate(mixture, points[first:end], tables.observed[first:end])
            for row in range(first, end):
                precisions[row] = tables.observed[row] - tables.least_values[member]

    return lean_kernel(evaluate_members)
