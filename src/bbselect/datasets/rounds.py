"""A table of runs that grows in rounds."""

import logging

import pandas as pd

from bbselect.datasets.shards import ShardDataset
from bbselect.workflow.round_shards import RoundPlan
from bbselect.workflow.shard import Shard

_log = logging.getLogger(__name__)


class RoundsDataset(ShardDataset):
    """Computes the shards of one round after another, and shows each round the rows so far.

    The same rows lead to the same next round, so a run that was stopped finds its shards again.
    """

    def save(self, plan: RoundPlan) -> None:  # type: ignore[override]
        shards: list[Shard] = []
        for number in range(1, plan.count + 1):
            _log.info("Round %d of %d", number, plan.count)
            shards += plan.shards(number, self.load() if shards else pd.DataFrame())
            super().save(shards)
