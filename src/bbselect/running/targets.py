"""COCO's precision targets. Most suites have 51, five a decade from 1e2 to 1e-8."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bbselect.arrays import Floats
from bbselect.errors import InputError

LOG_TARGETS = np.arange(10, -41, -1) / 5
TARGETS = np.array([10.0 ** float(exponent) for exponent in LOG_TARGETS])
FINAL_TARGET = float(TARGETS[-1])
LARGEST_BUDGET = 2**24  # hitting times are stored as float32, which is exact up to here


@dataclass(frozen=True, eq=False)
class Targets:
    """The precisions at which runtimes are measured.

    Attributes:
        values: The precisions, from the easiest to the hardest. Those of bi-objective suites end
            with 0 and negative ones, since a run can beat COCO's reference value.
        span: Describes them, in words that can follow "There are 51 targets,".
    """

    values: Floats
    span: str

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def columns(self) -> list[str]:
        """The columns of a table of runs that hold the hitting time of each target."""
        return list(map(_column, self.values))

    @property
    def exponents(self) -> Floats:
        """The logarithms of the positive targets, which come first. Only these fit a log axis."""
        return np.log10(self.values[self.values > 0]).round(1)

    @property
    def solved(self) -> float:
        """The least positive target. A run that reaches it has solved its problem."""
        return float(self.values[len(self.exponents) - 1])

    def index(self, precision: float) -> int:
        """Return the position of a target."""
        (matches,) = np.isclose(self.values, precision, rtol=1e-3, atol=0).nonzero()
        if not len(matches):
            first, second, *_, last = (f"10^{exponent:g}" for exponent in self.exponents)
            raise InputError(
                f"{precision:g} is not a target: they are {first}, {second}, ..., {last}."
            )
        return int(matches[0])

    def aocc(self, hitting_times: Floats, budget: int) -> Floats:
        """Return each run's share of the targets reached, averaged over the budget.

        This is the AOCC on suites with their own targets, not all of which fit a log scale.
        """
        return (np.maximum(budget + 1 - hitting_times.astype(np.float64), 0) / budget).mean(axis=1)

    def within(self, precisions: Iterable[float]) -> list[float]:
        """Move precisions beyond the easiest or the least positive target onto it, once each."""
        easiest = float(self.values[0])
        return list(dict.fromkeys(min(max(it, self.solved), easiest) for it in precisions))


def _column(target: float) -> str:
    if target == 0:
        return "hit_zero"
    return f"hit_{'minus_' * int(target < 0)}{math.log10(abs(target)):+.1f}"


def _powers_of_ten(tenths: range) -> list[float]:
    return [10.0 ** (exponent / 10) for exponent in tenths]


USUAL_TARGETS = Targets(TARGETS, "from 1e2 to 1e-8")
CONSTRAINED_TARGETS = Targets(TARGETS[LOG_TARGETS >= -6], "from 1e2 to 1e-6")
HYPERVOLUME_TARGETS = Targets(
    np.r_[_powers_of_ten(range(0, -51, -1)), 0, np.negative(_powers_of_ten(range(-50, -39, 2)))],
    "of which 51 run from 1 to 1e-5, one is 0, and six run from -1e-5 to -1e-4",
)

ALL_TARGETS = Targets(np.union1d(TARGETS, HYPERVOLUME_TARGETS.values)[::-1], "from 1e2 to -1e-4")

HITTING_TIME_COLUMNS = USUAL_TARGETS.columns
"""Every run has these columns. A bi-objective run has all those of `ALL_TARGETS`."""
