"""The explorer: the plane of Figure 2 as an interactive plot. `templates/explorer.js` draws it."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

import numpy as np
import pandas as pd

from bbselect.assessment.function_groups import function_name, title_of
from bbselect.problems.table import WEIGHTS
from bbselect.reports.page import Explorer, Section
from bbselect.reports.study import views
from bbselect.reports.study.crowding import without_crowded
from bbselect.reports.study.feature_phrases import PHRASES
from bbselect.reports.study.problem_groups import problem_groups
from bbselect.reports.study.projection import NO_PLANE, Projection, project
from bbselect.reports.study.shortlist import Shortlist
from bbselect.reports.study.standings import Standings
from bbselect.reports.style import distinct_colours
from bbselect.reports.wording import counted, dimension_name, display_name

_TITLE = "Explore the problems"
_INTRODUCTION = (
    "Each dot is a problem, placed by its landscape features as in Figure 2. Its winner is the "
    "optimizer with the highest score among those that ran on it, however small the lead. An "
    "optimizer's regret on a problem is how far it scores below the winner. If every optimizer "
    "ran on every problem, the SBS's mean regret is the gap."
)
_MOST_COLOURS = 10  # that a reader can tell apart
_SHOWN_DIGITS = 3
_SCORE_DIGITS = 6  # the page subtracts scores, which costs digits


def explore_problems(
    problems: pd.DataFrame,
    features: pd.DataFrame,
    performance: pd.DataFrame,
    instance_sets: pd.DataFrame,
    crowded: pd.DataFrame,
    standings: Mapping[int, Standings],
    shortlist: Shortlist,
) -> Section:
    scores = dict(views.aocc_tables(shortlist.renamed(performance)))
    sets = without_crowded(instance_sets, crowded)
    planes, omissions = {}, []
    for dimension, values in views.feature_tables(features):
        name = dimension_name(dimension)
        projection = project(values, views.traits(problems, dimension))
        if projection is None:
            omissions.append(f"There is no plot for {name}: {NO_PLANE}.")
            continue
        index = values.index
        planes[name] = {
            **_places(projection),
            **_results(scores.get(dimension, pd.DataFrame()).reindex(index)),
            "measure": views.measure(performance),
            "sbs": standings[dimension].sbs if dimension in standings else None,
            "components": _components(problems[problems["dimension"] == dimension], index),
            "features": [_feature(values[feature]) for feature in values],
            "sets": _sets(sets[sets["dimension"] == dimension], index),
        }
    return Section(_TITLE, [_INTRODUCTION, Explorer(planes), *omissions] if planes else omissions)


def _places(projection: Projection) -> dict[str, Any]:
    points = projection.points
    groups = problem_groups(points).cat
    return {
        "problems": list(map(str, points.index)),
        "x": _numbers(points["x"], _SHOWN_DIGITS + 1),
        "y": _numbers(points["y"], _SHOWN_DIGITS + 1),
        "axes": [projection.axis_label(0), projection.axis_label(1)],
        "groups": _categories(list(groups.categories)),
        "group": groups.codes.tolist(),
    }


def _results(scores: pd.DataFrame) -> dict[str, Any]:
    """List the optimizers, the one with most wins first. Wins are decided before any rounding."""
    is_best = scores.eq(scores.max(axis=1), axis=0)
    wins = is_best[is_best.sum(axis=1) == 1].sum()
    names = wins.sort_values(ascending=False, kind="stable").index
    return {
        "optimizers": [
            {**category, "scores": _numbers(scores[name], _SCORE_DIGITS)}
            for name, category in zip(names, _categories(list(names)), strict=True)
        ],
        "winners": [np.flatnonzero(row).tolist() for row in is_best[names].to_numpy(bool)],
    }


def _categories(names: list[str]) -> list[dict[str, Any]]:
    colours = distinct_colours(names[:_MOST_COLOURS])
    return [{"name": name, "colour": colours.get(name)} for name in names]


def _components(problems: pd.DataFrame, index: pd.Index) -> list[dict[str, Any]]:
    """List the BBOB functions with their weight in each problem, which is 0 in most."""
    rows = problems.set_index("problem").loc[index]
    weights = rows.reindex(columns=WEIGHTS).fillna(0.0)
    functions = rows.reindex(columns=["function"])["function"]  # BBOB's own, in any suite
    return [
        {
            "name": title_of(function, function_name("bbob", function)),
            "weights": _numbers(weights[column].mask(functions == function, 1.0), _SHOWN_DIGITS),
        }
        for function, column in enumerate(WEIGHTS, 1)
    ]


def _feature(values: pd.Series) -> dict[str, Any]:
    name = str(values.name)
    return {"name": name, "meaning": PHRASES.get(name), "values": _numbers(values, _SHOWN_DIGITS)}


def _sets(sets: pd.DataFrame, index: pd.Index) -> list[dict[str, Any]]:
    """List the training sets, starting with those of the size that Figure 3 shows."""
    if sets.empty:
        return []
    featured = views.featured_size(sets["method"], sets["size"])
    members = sets.groupby(["method", "size", "repetition"])["problem"].agg(list).to_dict()
    order = sorted(members, key=lambda k: (k[1] != featured, k[1], views.method_order(k[0]), k[2]))
    return [
        {
            "name": f"{display_name(method)}, {counted(size, 'problem')}, set {repetition}",
            "members": index.get_indexer(members[method, size, repetition]).tolist(),
        }
        for method, size, repetition in order
    ]


def _numbers(values: pd.Series, digits: int) -> list[float | None]:
    """Round to significant digits, which keeps the page small. JSON's null stands for NaN."""
    return [
        float(f"{value:.{digits}g}") if isfinite(value) else None
        for value in values.astype(float).tolist()
    ]
