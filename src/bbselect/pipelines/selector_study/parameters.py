from typing import Literal

from pydantic import PositiveInt

from bbselect.pipelines.parameters import Seed, SetOf, SetSizeParameters


class SelectorStudyParameters(SetSizeParameters):
    score_on: Literal["test", "validation"]
    peer_sizes: SetOf[PositiveInt] | None
    peer_repetitions: PositiveInt
    seed: Seed
