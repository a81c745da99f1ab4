import logging
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
from threadpoolctl import threadpool_limits

from bbselect.datasets.selectors import Selectors
from bbselect.errors import InputError, listing
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.problems.table import IMPORTED, KEY, named
from bbselect.selection.feature_sources import feature_table
from bbselect.selection.instances import SET_KEY
from bbselect.selection.pruning import with_gaps_filled
from bbselect.selection.selectors import CLASSIFIER, REGRESSION, fit_selector
from bbselect.selection.set_tests import score_on_sets
from bbselect.selection.splits import group_of
from bbselect.workflow.shard import Shard
from bbselect.workflow.table_shards import black_box_shards

_log = logging.getLogger(__name__)


def sample_for_selector(problems: pd.DataFrame, sampling: FeatureParameters) -> list[Shard]:
    """Plan the black-box features of every problem."""
    if "components" not in problems:
        raise InputError(
            "Imported problems cannot be sampled. Set modeling.features to ela, which stands "
            "for the imported features."
        )
    return black_box_shards(problems, sampling.model_dump())


def gather_features(
    selected: pd.DataFrame,
    unpruned: pd.DataFrame,
    parameters: ModelingParameters,
    black_box: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Put together the features that the selector learns from.

    The paper's classifier takes the features that were pruned and scaled on all problems. The other
    selectors prune and scale on their training set.
    """
    ela = selected if parameters.selector == CLASSIFIER else with_gaps_filled(unpruned)
    return feature_table(parameters.features, ela, black_box)


def tabulate_portfolio(performance: pd.DataFrame, parameters: ModelingParameters) -> pd.DataFrame:
    """Tabulate the mean AOCC, with a row per problem and a column per optimizer to select from."""
    aocc = performance.pivot(index=KEY, columns="algorithm", values="aocc")
    is_imported = "engine" in performance and (performance["engine"] == IMPORTED).all()
    if not (parameters.portfolio or parameters.selector == REGRESSION or is_imported):
        # In a study, a solver lacks results only because `only_on` asked for that.
        aocc = aocc.dropna(axis=1) if aocc.notna().all().sum() > 1 else aocc
    portfolio = parameters.portfolio_among(list(aocc.columns))
    if is_imported and not parameters.portfolio:
        for name in aocc.columns.difference(portfolio):
            _log.warning(
                "%s is left out, as in the paper, unless modeling.portfolio lists it.", name
            )
    aocc = aocc[portfolio]
    gaps = {name: aocc.index[column.isna()] for name, column in aocc.items() if column.hasnans}
    if gaps and parameters.selector != REGRESSION:
        missing = (f"{name} on {named(keys)}" for name, keys in gaps.items())
        raise InputError(
            f"The selector `{parameters.selector}` needs every result, and {listing(gaps)} did not "
            f"run on every problem. Missing: {listing(missing, 3)}. Supply the results, leave that "
            "out of modeling.portfolio, or set modeling.selector to regression."
        )
    if not aocc.notna().all(axis=1).any():
        raise InputError(
            "No problem has a result of every optimizer in modeling.portfolio, so there is none "
            "to measure the gap closed on."
        )
    return aocc.rename_axis(columns=None).reset_index()


def train_selectors(
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
    parameters: ModelingParameters,
    workers: int = 1,
) -> Selectors:
    """Train one selector on each instance set. The result does not depend on `workers`."""
    features, aocc = features.set_index(KEY), aocc.set_index(KEY)
    members = {
        label: pd.MultiIndex.from_frame(rows[KEY]) for label, rows in instance_sets.groupby(SET_KEY)
    }
    # OpenMP's limit holds for one thread only, so each of ours sets its own.
    with ThreadPoolExecutor(workers, initializer=threadpool_limits, initargs=(1, "openmp")) as pool:
        jobs = {
            label: pool.submit(
                fit_selector,
                parameters.selector,
                features.loc[rows],
                aocc.reindex(rows),
                parameters.settings,
                parameters.ties,
                parameters.seed,
            )
            for label, rows in members.items()
        }
    return {label: job.result() for label, job in jobs.items()}


def evaluate_selectors(
    selectors: Selectors,
    problems: pd.DataFrame,
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
    parameters: ModelingParameters,
) -> pd.DataFrame:
    """Score each selector on every set of its dimension, and on the problems new to it."""
    groups = pd.Series(group_of(problems), pd.MultiIndex.from_frame(problems[KEY]))
    rows: list[dict[str, object]] = []
    for dimension, members in instance_sets.groupby("dimension"):
        results = aocc.set_index(KEY).loc[dimension]
        names = results.index
        points = features.set_index(KEY).loc[dimension].loc[names]
        functions = groups.loc[dimension].loc[names]
        sets = {label: names.isin(part["problem"]) for label, part in members.groupby(SET_KEY)}
        for label in sets:
            choices = selectors[label].select(points)
            rows += score_on_sets(label, choices, results, sets, functions, parameters.sbs)
    return pd.DataFrame(rows)
