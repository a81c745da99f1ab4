from typing import Self

from pydantic import PositiveInt, model_validator

from bbselect.errors import unknown
from bbselect.pipelines.parameters import Parameters, Seed, SetOf, SetSizeParameters
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.instance_sets import BBOB, SetDesign
from bbselect.selection.instances import GreedyRule
from bbselect.selection.rounds.choice import RoundDesign

_FEWEST_IN_FIRST_ROUND = 5  # these problems show how the optimizers' results go together


class RoundParameters(Parameters):
    budget: PositiveInt
    count: PositiveInt = RoundDesign.count
    test_problems: PositiveInt = 200

    def design(self, seed: int) -> RoundDesign:
        return RoundDesign(self.budget, self.count, seed)

    @model_validator(mode="after")
    def _first_round_is_large_enough(self) -> Self:
        if self.budget < (least := _FEWEST_IN_FIRST_ROUND * self.count):
            raise ValueError(
                f"each round needs a budget of {_FEWEST_IN_FIRST_ROUND} problems. Raise `budget` "
                f"to {least}, or lower `count`"
            )
        return self


class InstanceSelectionParameters(SetSizeParameters):
    methods: SetOf[str]
    greedy_rule: GreedyRule
    match: SetOf[str] | None = None
    rounds: RoundParameters | None = None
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
