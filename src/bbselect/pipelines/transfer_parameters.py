"""The parameters under `transfer`, which docs/transfer.md describes."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, PositiveInt, model_validator

from bbselect.errors import InputError, unknown
from bbselect.pipelines.parameters import Parameters, Seed, SetOf
from bbselect.running.own_code import OwnCode, is_reference
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.instance_sets import BBOB
from bbselect.selection.instances import GreedyRule
from bbselect.selection.transfer.design import TOGETHER, TransferDesign


class TransferParameters(Parameters):
    train_on: SetOf[str] | None = None
    test_on: SetOf[str] | None = None
    selectors: SetOf[str] | None = None
    methods: SetOf[str] | None = None
    size: Annotated[int, Field(ge=2)] = 120
    repetitions: PositiveInt = 3
    seed: Seed = 0

    @property
    def own_code(self) -> list[OwnCode]:
        return [OwnCode(name) for name in self.selectors or () if is_reference(name)]

    def design(self, suites: Sequence[str], greedy_rule: GreedyRule = "nearest") -> TransferDesign:
        """Return the design for a study of these suites.

        Each suite of `train_on` trains alone, and then all of them together.
        """
        trained, tested = self.train_on or [], self.test_on or suites
        if len(suites) < 2:
            raise InputError("transfer.train_on needs at least two suites in generation.suites.")
        for parameter, names in (("train_on", trained), ("test_on", tested)):
            for name in sorted(set(names) - set(suites)):
                raise InputError(
                    f"transfer.{parameter} names a suite that generation.suites lacks. "
                    f"{unknown('suite', name, suites)}"
                )
        trainings = [*trained, TOGETHER.join(trained)] if len(trained) > 1 else trained
        sets = self.methods or (), self.size, self.repetitions
        return TransferDesign(trainings, tested, *sets, greedy_rule, self.seed)

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.test_on and not self.train_on:
            raise ValueError("`test_on` needs `train_on`, the suites that the selectors learn from")
        for method in self.methods or ():
            if method not in (known := [*METHODS, BBOB]):
                raise unknown("method", method, known)
        return self
