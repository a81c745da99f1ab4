import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.pipelines.own_data.layouts import (
    by_problem,
    key_columns,
    named,
    problem_keys,
    value_columns,
)
from bbselect.pipelines.own_data.parameters import OwnDataParameters, TableLayout
from bbselect.pipelines.problem_table import IMPORTED, KEY
from bbselect.problems.sampling import FUNCTIONS
from bbselect.user_tables import find_column, label_column

_log = logging.getLogger(__name__)

_Source = tuple[pd.DataFrame, TableLayout]


def import_tables(
    features_file: pd.DataFrame | None,
    performance_file: pd.DataFrame | None,
    parameters: OwnDataParameters,
) -> list[pd.DataFrame]:
    """`problems`, `features`, `performance`, and empty runtime tables, as a study has them."""
    if features_file is None:
        raise InputError(
            "own_data needs a table: set features_file, and performance_file if that is another, "
            "in globals.yml or with --params."
        )
    if parameters.better is None:
        raise InputError("Set own_data.better to higher or lower: which performance is better?")
    sources = (
        (features_file, parameters.features),
        (features_file if performance_file is None else performance_file, parameters.performance),
    )
    features, scores = _matched(*_numbers(*sources, parameters), parameters.drop_unmatched)
    return [
        _problems(features.index, sources, parameters),
        features.reset_index().assign(engine=IMPORTED),
        _performance(scores, parameters),
        pd.DataFrame(),
        pd.DataFrame(),
    ]


def _numbers(
    features: _Source, performance: _Source, parameters: OwnDataParameters
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Problems by features, and problems by algorithms."""
    (table, layout), (results, results_layout) = features, performance
    is_shared = table.attrs["source"] == results.attrs["source"]
    if is_shared and not results_layout.value and results_layout.columns == ["*"]:
        raise InputError(
            "Features and performance share a file, so list the algorithms under "
            "own_data.performance.columns, or give its `name` and `value`."
        )
    traits = [name for name in (parameters.kind, parameters.bbob_function) if name]
    algorithms = value_columns(results, results_layout, _present(traits, results))
    # A selector must not see performance among its features.
    taken = [*algorithms, *key_columns(results, results_layout)] if is_shared else []
    columns = value_columns(table, layout, [*taken, *_present(traits, table)])
    if leaked := [name for name in columns if is_shared and name in algorithms and not layout.name]:
        raise InputError(f"{listing(leaked)} cannot be both a feature and performance.")
    if is_shared and (results_layout.name or results_layout.run):
        # A problem's features then stand beside each of its results.
        table = table.drop_duplicates([*key_columns(table, layout), *columns])
    return by_problem(table, layout, columns), by_problem(results, results_layout, algorithms)


def _present(names: list[str], table: pd.DataFrame) -> list[str]:
    wanted = {name.casefold() for name in names}
    return [column for column in table if column.casefold() in wanted]


def _matched(
    features: pd.DataFrame, scores: pd.DataFrame, drop_unmatched: bool
) -> tuple[pd.DataFrame, pd.DataFrame]:
    scores = scores.dropna(how="all")
    lone = {
        "features but no performance": features.index.difference(scores.index),
        "performance but no features": scores.index.difference(features.index),
    }
    lines = [
        f"Ids with {what} ({len(ids):,}): {named(ids)}." for what, ids in lone.items() if len(ids)
    ]
    both = features.index.intersection(scores.index)
    if both.empty or (lines and not drop_unmatched):
        or_drop = "" if both.empty else ", or set own_data.drop_unmatched to true"
        advice = f"Spell them alike with a template under `id`{or_drop}."
        raise InputError("\n".join([*lines, advice]))
    for line in lines:
        _log.warning("Left out: %s", line)
    return features.loc[both], scores.loc[both]


def _performance(scores: pd.DataFrame, parameters: OwnDataParameters) -> pd.DataFrame:
    """The later pipelines maximise the column `aocc`, and the report calls it by `measure`."""
    measure = parameters.measure
    for algorithm, column in scores.items():
        if len(ids := scores.index[np.isinf(column)]):
            raise InputError(f"{algorithm} has an infinite {measure} on {named(ids)}. Cap it.")
        if parameters.logarithm and len(ids := scores.index[column <= 0]):
            raise InputError(f"{algorithm}'s {measure} has no logarithm on {named(ids)}.")
        if len(ids := scores.index[column.isna()]):
            _log.warning("%s has no %s on %s.", algorithm, measure, named(ids))
    if parameters.logarithm:
        scores, measure = np.log10(scores), f"log10 {measure}"
    if parameters.better == "lower":
        scores, measure = -scores, f"negated {measure}"
    table = scores.rename_axis(columns="algorithm").stack().dropna().rename("aocc")
    return table.reset_index().assign(engine=IMPORTED, measure=measure)


def _problems(
    index: pd.MultiIndex, sources: Sequence[_Source], parameters: OwnDataParameters
) -> pd.DataFrame:
    kinds = _trait(parameters.kind, index, sources).fillna("given")
    is_bbob = kinds.str.casefold() == "bbob"
    # The kind `bbob` promises a function number, from which the BBOB training sets are made.
    problems = kinds.mask(is_bbob, "bbob" if parameters.bbob_function else "BBOB").to_frame("kind")
    if parameters.bbob_function:
        labels = _trait(parameters.bbob_function, index, sources)
        functions = pd.to_numeric(labels, errors="coerce")
        if len(ids := index[is_bbob & ~functions.isin(range(1, FUNCTIONS + 1))]):
            raise InputError(
                f"own_data.bbob_function must be 1 to {FUNCTIONS}, and is not on {named(ids)}."
            )
        problems["function"] = functions.where(is_bbob, 0).astype(int)
    return problems.reset_index()


def _trait(column: str | None, index: pd.MultiIndex, sources: Sequence[_Source]) -> pd.Series:
    """A label of each problem, from the performance table if it has that column."""
    if column is None:
        return pd.Series(None, index, dtype=str)
    features, performance = sources
    table, layout = performance if _present([column], performance[0]) else features
    labels = label_column(table, find_column(table, column))
    rows = problem_keys(table, layout).assign(label=labels).dropna().drop_duplicates()
    labels = rows.set_index(KEY)["label"]
    if len(ids := labels.index[labels.index.duplicated()]):
        raise InputError(f"{table.attrs['source']} gives more than one {column} for {named(ids)}.")
    return labels.reindex(index)
