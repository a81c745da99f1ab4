"""Builds a study's tables from the user's tables or from an ASlib scenario."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from bbselect.errors import InputError
from bbselect.formats.aslib import Scenario
from bbselect.formats.own_data import leaks
from bbselect.formats.own_data.layouts import Source, by_problem
from bbselect.formats.own_data.performance_checks import check_performance
from bbselect.formats.own_data.scenarios import scenario_tables
from bbselect.formats.own_data.settings import ImportSettings
from bbselect.formats.user_tables import find_column, label_column
from bbselect.problems.sampling import FUNCTIONS
from bbselect.problems.table import IMPORTED, KEY, named

_log = logging.getLogger(__name__)


def study_tables(
    features_file: pd.DataFrame | Scenario,
    performance_file: pd.DataFrame | Scenario | None,
    parameters: ImportSettings,
) -> list[pd.DataFrame]:
    """Return the tables `problems`, `features` and `performance`."""
    sources: list[Source] = []
    if isinstance(features_file, Scenario) and performance_file is None:
        features, scores, parameters = scenario_tables(features_file, parameters)
        features, scores = _matched(features, scores, parameters.drop_unmatched)
    elif isinstance(features_file, Scenario) or isinstance(performance_file, Scenario):
        raise InputError(
            "An ASlib scenario holds both features and performance. Give its folder as "
            "features_file, and leave performance_file unset."
        )
    else:
        traits = [name for name in (parameters.kind, parameters.bbob_function) if name]
        results = features_file if performance_file is None else performance_file
        sources = [
            Source(features_file, parameters.features, traits),
            Source(results, parameters.performance, traits),
        ]
        features, scores = _numbers(sources[0], sources[1], parameters)
    features = _without_featureless(features)
    return [
        _problems(features.index, sources, parameters),
        features.reset_index().assign(engine=IMPORTED),
        _performance(scores.loc[features.index], parameters),
    ]


def _numbers(
    described: Source, performance: Source, parameters: ImportSettings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the features, without any that give performance away, and the algorithms' scores."""
    if parameters.better is None:
        raise InputError("Set own_data.better to higher or lower: which performance is better?")
    layout = performance.layout
    is_shared = described.table.equals(performance.table)
    if is_shared and not layout.value and layout.columns == ["*"]:
        raise InputError(
            "Features and performance share a file, so list the algorithms under "
            "own_data.performance.columns, or give its `name` and `value`."
        )
    result_columns = performance.value_columns()
    scores = by_problem(performance, result_columns)
    check_performance(scores, performance, parameters)

    def not_in_performance(names: list[str]) -> list[str]:
        algorithms = [*scores, *result_columns]
        found = leaks.by_name(names, algorithms, performance, is_shared)
        return leaks.without(found, names, described.layout)

    columns = described.value_columns(
        [*result_columns, *performance.key_columns()] if is_shared else []
    )
    if not described.layout.name:  # before they are read, since a winner's name is no number
        columns = not_in_performance(columns)
    if is_shared and (layout.name or layout.run):
        # A problem's features then stand beside each of its results.
        distinct = described.table.drop_duplicates([*described.key_columns(), *columns])
        described = replace(described, table=distinct)
    features = by_problem(described, columns)
    if described.layout.name:
        features = features[not_in_performance(list(features))]
    features, scores = _matched(features, scores, parameters.drop_unmatched)
    found = leaks.by_value(features, scores, performance, is_shared)
    features = features[leaks.without(found, list(features), described.layout)]
    if is_shared and not (layout.name or described.layout.name):
        found = leaks.unlisted_algorithms(performance, list(features))
        features = features[leaks.without(found, list(features), described.layout)]
    return features, scores


def _without_featureless(features: pd.DataFrame) -> pd.DataFrame:
    is_featureless = ~np.isfinite(features).any(axis=1)
    if is_featureless.all():
        raise InputError("No problem has a value of any feature.")
    if len(ids := features.index[is_featureless]):
        _log.warning("Left out: Ids without any feature value (%d): %s.", len(ids), named(ids))
    return features[~is_featureless]


def _present(name: str, table: pd.DataFrame) -> bool:
    return name.casefold() in table.columns.str.casefold()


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


def _performance(scores: pd.DataFrame, parameters: ImportSettings) -> pd.DataFrame:
    """The later pipelines maximise the column `aocc`, and the report calls it by `measure`."""
    measure = parameters.measure
    for algorithm, column in scores.items():
        if column.isna().all():
            raise InputError(
                f"{algorithm} has no {measure} at all. List it under own_data.performance.ignore."
            )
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
    index: pd.MultiIndex, sources: Sequence[Source], parameters: ImportSettings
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


def _trait(column: str | None, index: pd.MultiIndex, sources: Sequence[Source]) -> pd.Series:
    """A label of each problem, from the performance table if it has that column."""
    if column is None:
        return pd.Series(None, index, dtype=str)
    features, performance = sources
    source = performance if _present(column, performance.table) else features
    table = source.table
    labels = label_column(table, find_column(table, column))
    rows = source.problem_keys().assign(label=labels).dropna().drop_duplicates()
    labels = rows.set_index(KEY)["label"]
    if len(ids := labels.index[labels.index.duplicated()]):
        raise InputError(f"{table.attrs['source']} gives more than one {column} for {named(ids)}.")
    return labels.reindex(index)
