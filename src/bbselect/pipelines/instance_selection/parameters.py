from typing import Literal, Self

from pydantic import PositiveInt, model_validator

from bbselect.errors import InputError
from bbselect.pipelines.parameters import ListOf, Parameters, Seed, SetOf
from bbselect.selection.instances import GreedyRule


class InstanceSelectionParameters(Parameters):
    methods: SetOf[Literal["random", "greedy", "bbob"]]
    sizes: SetOf[PositiveInt]
    repetitions: ListOf[PositiveInt]
    greedy_rule: GreedyRule
    seed: Seed

    @model_validator(mode="after")
    def _one_count_per_size(self) -> Self:
        if len(self.sizes) != len(self.repetitions):
            raise ValueError(
                f"{len(self.sizes)} sizes need as many repetitions, not {len(self.repetitions)}"
            )
        return self

    def check_fit(self, available: int) -> None:
        """Refuse sets that cannot be disjoint among this many problems of a dimension."""
        for size, repetitions in zip(self.sizes, self.repetitions, strict=True):
            if size * repetitions > available:
                raise InputError(
                    f"instance_selection.sizes: {repetitions} disjoint sets of {size} need "
                    f"{size * repetitions:,} problems a dimension, and there are {available:,}."
                )
