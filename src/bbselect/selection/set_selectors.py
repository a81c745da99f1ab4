"""Trains one selector on each instance set, and scores each of them on all sets."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
from threadpoolctl import threadpool_limits

from bbselect.errors import InputError, listing
from bbselect.problems.table import KEY, named
from bbselect.selection.base import Selector
from bbselect.selection.instances import SET_KEY, SetLabel
from bbselect.selection.selectors import REGRESSION
from bbselect.selection.set_tests import SbsRule, score_on_sets
from bbselect.selection.splits import group_of


def check_results_suffice(aocc: pd.DataFrame, selector: str) -> None:
    """Refuse results with gaps that this kind of selector cannot be trained or scored with."""
    gaps = {name: aocc.index[column.isna()] for name, column in aocc.items() if column.hasnans}
    if gaps and selector != REGRESSION:
        missing = (f"{name} on {named(keys)}" for name, keys in gaps.items())
        raise InputError(
            f"The selector `{selector}` needs every result, and {listing(gaps)} did not "
            f"run on every problem. Missing: {listing(missing, 3)}. Supply the results, leave that "
            "out of modeling.portfolio, or set modeling.selector to regression."
        )
    if not aocc.notna().all(axis=1).any():
        raise InputError(
            "No problem has a result of every optimizer in modeling.portfolio, so there is none "
            "to measure the gap closed on."
        )


def fit_on_each_set(
    fit: Callable[[pd.DataFrame, pd.DataFrame], Selector],
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
    workers: int,
) -> dict[SetLabel, Selector]:
    """Call `fit` with the features and the AOCCs of each set, in `workers` threads."""
    features, aocc = features.set_index(KEY), aocc.set_index(KEY)
    members = {
        label: pd.MultiIndex.from_frame(rows[KEY]) for label, rows in instance_sets.groupby(SET_KEY)
    }
    # OpenMP's limit holds for one thread only, so each of ours sets its own.
    with ThreadPoolExecutor(workers, initializer=threadpool_limits, initargs=(1, "openmp")) as pool:
        jobs = {
            label: pool.submit(fit, features.loc[rows], aocc.reindex(rows))
            for label, rows in members.items()
        }
    return {label: job.result() for label, job in jobs.items()}


def score_each_selector(
    selectors: Mapping[SetLabel, Selector],
    problems: pd.DataFrame,
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    aocc: pd.DataFrame,
    sbs: SbsRule,
    reserved: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Score each selector on every set of its dimension, and on the problems new to it.

    The `reserved` problems have chosen the portfolio, so they are left out of every score.
    """
    groups = pd.Series(group_of(problems), pd.MultiIndex.from_frame(problems[KEY]))
    spent = [] if reserved is None else groups.loc[pd.MultiIndex.from_frame(reserved[KEY])]
    rows: list[dict[str, object]] = []
    for dimension, members in instance_sets.groupby("dimension"):
        results = aocc.set_index(KEY).loc[dimension]
        names = results.index
        points = features.set_index(KEY).loc[dimension].loc[names]
        functions = groups.loc[dimension].loc[names]
        sets = {label: names.isin(part["problem"]) for label, part in members.groupby(SET_KEY)}
        may_test = ~functions.isin(spent).to_numpy()
        for label in sets:
            choices = selectors[label].select(points)
            rows += score_on_sets(label, choices, results, sets, functions, sbs, may_test)
    return pd.DataFrame(rows)
