from typing import Self

from pydantic import model_validator

from bbselect.errors import unknown
from bbselect.pipelines.parameters import Seed, SetOf, SetSizeParameters
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.instance_sets import BBOB, SetDesign
from bbselect.selection.instances import GreedyRule


class InstanceSelectionParameters(SetSizeParameters):
    methods: SetOf[str]
    greedy_rule: GreedyRule
    match: SetOf[str] | None = None
    seed: Seed

    @model_validator(mode="after")
    def _methods_are_usable(self) -> Self:
        for method in self.methods:
            if method not in (known := [*METHODS, BBOB]):
                raise unknown("method", method, known)
        if "matched" in self.methods and not self.match:
            raise ValueError("the method `matched` needs `match`, the problems to resemble")
        return self

    @property
    def design(self) -> SetDesign:
        return SetDesign(
            self.methods, self.set_counts, self.greedy_rule, self.match or [], self.seed
        )
