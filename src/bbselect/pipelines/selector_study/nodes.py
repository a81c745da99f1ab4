from typing import get_args

import pandas as pd

from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.registry import LibraryAlgorithm
from bbselect.pipelines.advice import AdviceParameters
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.modeling import ModelingParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.pipelines.selector_study.parameters import SelectorStudyParameters
from bbselect.problems.table import KEY, from_table
from bbselect.selection.feature_sources import Source, feature_table
from bbselect.selection.splits import is_held_out
from bbselect.selection.study.plan import plan
from bbselect.selection.study.scores import Costs, arm_scores, baselines
from bbselect.selection.study.split import Split, of_dimension, split_problems, training_pool
from bbselect.selection.study.trials import Trainer
from bbselect.workflow.run_shards import run_shards
from bbselect.workflow.shard import Shard

_NGOPT = LibraryAlgorithm("NGOpt", "nevergrad", {"name": "NGOpt"})


def hold_out_problems(
    problems: pd.DataFrame,
    selected_features: pd.DataFrame,
    performance: pd.DataFrame,
    modeling: ModelingParameters,
    parameters: SelectorStudyParameters,
) -> list[Split]:
    """Split the problems of each dimension into a training pool and test problems.

    A search for the portfolio sees only the pool.
    """
    counts = performance["algorithm"].value_counts()
    complete = list(counts.index[counts == counts.max()])
    searched = modeling.searched_portfolio(
        performance, training_pool(problems, parameters.score_on)
    )
    portfolio = searched or modeling.portfolio_among(complete)
    splits = list(
        split_problems(problems, selected_features, performance, portfolio, parameters.score_on)
    )
    if (pool := min(len(split.pool) for split in splits)) < min(parameters.sizes):
        raise InputError(f"selector_study.sizes: none fits among {pool:,} training problems.")
    return splits


def run_trials(
    splits: list[Split],
    ela: pd.DataFrame,
    black_box: pd.DataFrame,
    parameters: SelectorStudyParameters,
) -> pd.DataFrame:
    """Train every selector of the study, and record what it chooses for each test problem."""
    sources = {source: feature_table(source, ela, black_box) for source in get_args(Source)}
    tables = []
    for split in splits:
        features = {
            source: of_dimension(table, split.dimension, split.names)
            for source, table in sources.items()
        }
        arms = plan(split, parameters.set_counts, parameters.peer_counts)
        tables.append(Trainer(split, features, parameters.seed).tabulate(arms))
    table = pd.concat(tables, ignore_index=True)
    return table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))


def score_trials(
    splits: list[Split],
    choices: pd.DataFrame,
    performance: PerformanceParameters,
    sampling: FeatureParameters,
) -> pd.DataFrame:
    """Score every selector on each distribution of test problems."""
    costs = Costs(performance.budget_factor, sampling.points_factor * sampling.repeats)
    return pd.DataFrame(
        row
        for split in splits
        for row in arm_scores(split, choices[choices["dimension"] == split.dimension], costs)
    )


def measure_luck(splits: list[Split]) -> pd.DataFrame:
    """Measure how much of each portfolio's gap comes from the VBS picking lucky runs."""
    return pd.DataFrame(row for split in splits for row in baselines(split))


def run_ngopt(
    problems: pd.DataFrame,
    performance: PerformanceParameters,
    advice: AdviceParameters,
    study: SelectorStudyParameters,
) -> list[Shard]:
    """Plan one run of nevergrad's NGOpt on each of a few test problems.

    A hash orders the problems, so asking for more of them keeps the earlier runs.
    """
    if study.score_on != "test":
        return []
    unseen = problems[is_held_out(problems)]
    shuffled = unseen.sort_values("problem", key=lambda names: names.map(fingerprint))
    conditions = performance.budget_factor, performance.seed, performance.outliers
    shards: list[Shard] = []
    for _, row in shuffled.groupby("dimension").head(advice.ngopt_problems).groupby(KEY):
        shards += run_shards(from_table(row), _NGOPT, 1, *conditions)
    return shards
