from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import Self

import numpy as np
from pydantic import model_validator

from bbselect.arrays import Bools
from bbselect.errors import InputError, listing, unknown
from bbselect.pipelines.parameters import Seed, SetOf, SetSizeParameters
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.instances import GreedyRule


class InstanceSelectionParameters(SetSizeParameters):
    methods: SetOf[str]
    greedy_rule: GreedyRule
    match: SetOf[str] | None = None
    seed: Seed

    @model_validator(mode="after")
    def _methods_are_usable(self) -> Self:
        for method in self.methods:
            if method not in (known := [*METHODS, "bbob"]):
                raise unknown("method", method, known)
        if "matched" in self.methods and not self.match:
            raise ValueError("the method `matched` needs `match`, the problems to resemble")
        return self

    def check_fit(self, available: int) -> None:
        """Refuse sets that cannot be disjoint among this many problems of a dimension."""
        for size, repetitions in zip(self.sizes, self.repetitions, strict=True):
            if size * repetitions > available and self.methods != ["bbob"]:
                raise InputError(
                    f"instance_selection.sizes: {repetitions} disjoint sets of {size} need "
                    f"{size * repetitions:,} problems a dimension, and there are {available:,}. "
                    "Lower the size, or its number in instance_selection.repetitions."
                )

    def matches(self, problems: Collection[str]) -> Bools:
        """Which of these names fit a pattern in `match`."""
        patterns = self.match or []
        found = np.array([any(fnmatchcase(name, p) for p in patterns) for name in problems])
        if not found.any():
            raise InputError(
                f"instance_selection.match fits no problem. They are named {listing(problems, 3)}."
            )
        return found
