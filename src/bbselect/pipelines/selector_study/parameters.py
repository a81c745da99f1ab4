from typing import Literal

from pydantic import PositiveInt

from bbselect.pipelines.parameters import Seed, SetOf, SetSizeParameters


class SelectorStudyParameters(SetSizeParameters):
    score_on: Literal["test", "validation"]
    peer_sizes: SetOf[PositiveInt] | None
    peer_repetitions: PositiveInt
    seed: Seed

    @property
    def peer_counts(self) -> dict[int, int]:
        """The number of training sets of each size for the selectors of the `asf` package."""
        return dict.fromkeys(self.peer_sizes or [], self.peer_repetitions)
