import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from bbselect.datasets.selectors import Selectors, SetLabel
from bbselect.errors import InputError, listing
from bbselect.pipelines.feature_selection.nodes import with_gaps_filled
from bbselect.pipelines.features import FeatureParameters
from bbselect.pipelines.features.black_box_nodes import sample_black_box
from bbselect.pipelines.modeling.parameters import ModelingParameters
from bbselect.problems.table import IMPORTED, KEY, named
from bbselect.selection.feature_sources import feature_table
from bbselect.selection.gap import achieved, gap_closed
from bbselect.selection.instances import SET_KEY, UNSEEN
from bbselect.selection.selectors import CLASSIFIER, REGRESSION, fit_selector
from bbselect.selection.splits import group_of
from bbselect.workflow.shard import Shard

_log = logging.getLogger(__name__)


def sample_for_selector(
    problems: pd.DataFrame, sampling: FeatureParameters, parameters: ModelingParameters
) -> list[Shard]:
    if parameters.features != "ela" and "components" not in problems:
        raise InputError(
            "Imported problems cannot be sampled. Set modeling.features to ela, which stands "
            "for the imported features."
        )
    return [] if parameters.features == "ela" else sample_black_box(problems, sampling)


def gather_features(
    selected: pd.DataFrame,
    unpruned: pd.DataFrame,
    black_box: pd.DataFrame,
    parameters: ModelingParameters,
) -> pd.DataFrame:
    """The paper prunes and scales on all problems; other selectors do it on their training set."""
    ela = selected if parameters.selector == CLASSIFIER else with_gaps_filled(unpruned)
    return feature_table(parameters.features, ela, black_box)


def tabulate_portfolio(performance: pd.DataFrame, parameters: ModelingParameters) -> pd.DataFrame:
    """Mean AOCC with one row a problem, and one column an algorithm of the portfolio."""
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
            "No problem has a result of every algorithm in modeling.portfolio, so there is none "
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
    """Each selector on every set of its dimension, and on all problems that it has not seen.

    Only problems with a result of every algorithm count, since the others have no VBS. A problem
    counts as seen if the training set holds any instance of its function.
    """
    groups = pd.Series(group_of(problems), pd.MultiIndex.from_frame(problems[KEY]))
    tables = []
    for dimension, sets in instance_sets.groupby("dimension"):
        scores = aocc.set_index(KEY).loc[dimension]
        points = features.set_index(KEY).loc[dimension].loc[scores.index]
        masks = {label: scores.index.isin(rows["problem"]) for label, rows in sets.groupby(SET_KEY)}
        functions = groups.loc[dimension].loc[scores.index]
        for label, members in masks.items():
            is_new = ~functions.isin(functions[members]).to_numpy()
            chosen = achieved(scores, selectors[label].select(points))
            tables.append(
                pd.DataFrame(_tests(label, chosen, scores, masks, is_new, parameters.sbs))
            )
    table = pd.concat(tables, ignore_index=True)
    means = (table[f"{solver}_aocc"].to_numpy() for solver in ("selector", "sbs", "vbs"))
    return table.assign(gap_closed=gap_closed(*means))


def _tests(
    training_set: SetLabel,
    chosen: np.ndarray,
    scores: pd.DataFrame,
    masks: dict[SetLabel, np.ndarray],
    is_new: np.ndarray,
    sbs_rule: str,
) -> Iterator[dict[str, object]]:
    dimension, *trained_on = training_set
    seen, values = masks[training_set], scores.to_numpy()
    best = values.max(axis=1)
    is_complete = ~np.isnan(best)
    unseen = is_new & is_complete
    tests = {**masks, (dimension, UNSEEN, int(unseen.sum()), 1): unseen}
    for (_, *tested_on), members in tests.items():
        if (mask := members & is_complete).any():
            basis = {"all_problems": slice(None), "training_set": seen, "test_set": mask}[sbs_rule]
            sbs = np.ma.masked_invalid(values[basis]).mean(axis=0).argmax()
            new = mask & is_new
            means = (aocc[new].sum() / max(1, new.sum()) for aocc in (chosen, values[:, sbs], best))
            yield {
                "dimension": dimension,
                **{
                    f"train_{part}": value
                    for part, value in zip(SET_KEY[1:], trained_on, strict=True)
                },
                **{
                    f"test_{part}": value
                    for part, value in zip(SET_KEY[1:], tested_on, strict=True)
                },
                "overlap": int((seen & mask).sum()),
                "sbs": scores.columns[sbs],
                "selector_aocc": chosen[mask].mean(),
                "sbs_aocc": values[mask, sbs].mean(),
                "vbs_aocc": best[mask].mean(),
                "gap_closed_without_overlap": float(gap_closed(*means)),
            }
