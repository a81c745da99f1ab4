"""Plan runs in rounds, each of which depends on the results of those before it."""

from dataclasses import dataclass

import pandas as pd
from threadpoolctl import threadpool_limits

from bbselect.assessment.averages import average_runs
from bbselect.assessment.measures import Measure
from bbselect.problems.table import KEY
from bbselect.selection.rounds.study import StudyRounds
from bbselect.workflow.shard import Shard
from bbselect.workflow.table_shards import RunPlan


@dataclass(frozen=True)
class RoundPlan:
    """Describes all rounds. The dataset that stores the runs asks it for one round at a time."""

    rounds: StudyRounds
    problems: pd.DataFrame
    runs: RunPlan
    measure: Measure

    @property
    def count(self) -> int:
        return self.rounds.design.count

    def shards(self, number: int, runs: pd.DataFrame) -> list[Shard]:
        """Plan the round of this number, counted from 1, given the runs of all earlier ones."""
        performance = None if runs.empty else average_runs(runs, self.measure)
        # With one thread the rounding, and with it the choice, is the same each time.
        with threadpool_limits(1):
            wanted = self.rounds.wanted(number, performance)
        if not wanted:
            return []
        needed = self.problems.merge(pd.concat(wanted.values()).drop_duplicates(), on=KEY)
        return self.runs.only(wanted).shards(needed, wanted)
