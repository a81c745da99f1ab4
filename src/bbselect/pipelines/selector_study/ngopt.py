"""Run NGOpt, nevergrad's own selector, as a rival for `recommend`."""

from collections.abc import Mapping

import pandas as pd

from bbselect.fingerprints import fingerprint
from bbselect.optimizers.registry import LibraryAlgorithm
from bbselect.pipelines.advice import AdviceParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.pipelines.selector_study.parameters import SelectorStudyParameters
from bbselect.problems.outliers import Outliers
from bbselect.problems.table import KEY, from_table
from bbselect.selection.splits import is_held_out
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard

_NGOPT = LibraryAlgorithm("NGOpt", "nevergrad", {"name": "NGOpt"})


def run_ngopt(
    problems: pd.DataFrame,
    performance: PerformanceParameters,
    advice: AdviceParameters,
    study: SelectorStudyParameters,
    versions: Mapping[str, str],
) -> list[Shard]:
    """Plan one run on each of some test problems. Asking for more keeps the earlier ones."""
    if study.score_on != "test" or "nevergrad" not in versions:
        return []
    unseen = problems[is_held_out(problems)]
    shuffled = unseen.sort_values("problem", key=lambda names: names.map(fingerprint))
    outliers = Outliers(performance.outlier_level, performance.good_outlier_share)
    shards: list[Shard] = []
    for _, row in shuffled.groupby("dimension").head(advice.ngopt_problems).groupby(KEY):
        shards += run_shards(
            from_table(row), _NGOPT, 1, performance.budget_factor, performance.seed, outliers
        )
    return shards
