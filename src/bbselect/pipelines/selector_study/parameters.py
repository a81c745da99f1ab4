from typing import Literal, Self

from pydantic import PositiveInt, model_validator

from bbselect.pipelines.parameters import ListOf, Parameters, Seed, SetOf


class SelectorStudyParameters(Parameters):
    score_on: Literal["test", "validation"]
    sizes: SetOf[PositiveInt]
    repetitions: ListOf[PositiveInt]
    peer_sizes: SetOf[PositiveInt] | None
    peer_repetitions: PositiveInt
    seed: Seed

    @model_validator(mode="after")
    def _sizes_agree(self) -> Self:
        if len(self.sizes) != len(self.repetitions):
            raise ValueError(
                f"{len(self.sizes)} sizes need as many repetitions, not {len(self.repetitions)}"
            )
        return self
