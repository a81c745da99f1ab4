"""Figure 3 and Table 1: where the training sets lie, and how diverse they are."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from bbselect.reports.page import Block, Section, Table
from bbselect.reports.study import panels, views
from bbselect.reports.study.crowding import explain_crowding, without_crowded
from bbselect.reports.study.paper_figure import PaperFigure
from bbselect.reports.study.projection import NO_PLANE, Projection, project
from bbselect.reports.style import BLUE, new_figure, safe_label
from bbselect.reports.wording import counted, dimension_name, dimension_suffix, display_name

_SETS = PaperFigure(3, "instance_sets")
_REPETITIONS_DRAWN = 5


def tabulate_diversity(set_diversity: pd.DataFrame, crowded: pd.DataFrame) -> pd.DataFrame:
    """Make Table 1: the mean distance within a set, by dimension, size and method."""
    shown = without_crowded(set_diversity, crowded)
    return shown.groupby(["dimension", "size", "method"], as_index=False).agg(
        sets=("mean_distance", "size"), mean_distance=("mean_distance", "mean")
    )


def describe_training_sets(
    problems: pd.DataFrame,
    features: pd.DataFrame,
    instance_sets: pd.DataFrame,
    diversity: pd.DataFrame,
    crowded: pd.DataFrame,
) -> Section:
    instance_sets = without_crowded(instance_sets, crowded)
    figures = [
        _sets_block(
            dimension,
            instance_sets[instance_sets["dimension"] == dimension],
            project(values, views.traits(problems, dimension)),
        )
        for dimension, values in views.feature_tables(features)
    ]
    distances = {
        dimension: rows.pivot(index="size", columns="method", values="mean_distance")
        for dimension, rows in diversity.groupby("dimension")
    }
    tables = [_diversity_block(*item) for item in distances.items()]
    findings = [sentence for item in distances.items() for sentence in _diversity_finding(*item)]
    withheld = list(explain_crowding(crowded))
    return Section("The training sets", [*figures, *tables], findings + withheld)


def _diversity_finding(dimension: int, distances: pd.DataFrame) -> list[str]:
    both = distances.reindex(columns=["greedy", "random"]).dropna()
    ratios = (both["greedy"] / both["random"])[both["random"] > 0]
    if ratios.empty:
        return []
    largest = f", and {ratios.iloc[-1]:.2f} times at size {ratios.index[-1]:,}"
    return [
        f"In {dimension_name(dimension)}, the problems of a greedy set of {ratios.index[0]:,} lie "
        f"{ratios.iloc[0]:.2f} times as far apart as those of a random one"
        f"{largest if len(ratios) > 1 else ''}."
    ]


def _diversity_block(dimension: int, distances: pd.DataFrame) -> Table:
    ordered = distances[sorted(distances, key=views.method_order)].rename(columns=display_name)
    return Table(
        ordered.rename_axis("set size").reset_index(),
        f"Table 1{dimension_suffix(dimension)}. The mean Manhattan distance between two problems "
        "of a set in the normalised features, averaged over the sets of each size. "
        "A dash means that there is no such set.",
        {"set size": ",", **dict.fromkeys(ordered, ".2f")},
        missing="–",
    )


def _sets_block(dimension: int, sets: pd.DataFrame, projection: Projection | None) -> Block:
    if projection is None:
        return _SETS.omitted(dimension, NO_PLANE)
    sets = sets[sets["method"] != "bbob"]
    if sets.empty:
        return _SETS.omitted(dimension, "there are no training sets to show besides BBOB's")
    size = views.featured_size(sets["method"], sets["size"])
    sets = sets[sets["size"] == size]
    repetitions = sorted(set(sets["repetition"]))[:_REPETITIONS_DRAWN]
    first = f"{len(repetitions)} sets" if len(repetitions) > 1 else "set"
    return _SETS.plot(
        dimension,
        partial(_draw_sets, sets, repetitions, projection),
        f"The first {first} of {counted(size, 'problem')} that each "
        "method chose, in the plane of Figure 2. All other problems are light grey.",
    )


def _draw_sets(sets: pd.DataFrame, repetitions: list[int], projection: Projection) -> Figure:
    methods = sorted(set(sets["method"]), key=views.method_order)
    points = projection.points
    figure = new_figure(0.5 + len(methods) * min(2.2, 7.2 / len(repetitions)))
    grid = figure.subplots(len(methods), len(repetitions), sharex=True, sharey=True, squeeze=False)
    for method, row in zip(methods, grid, strict=True):
        for repetition, panel in zip(repetitions, row, strict=True):
            names = sets["problem"][(sets["method"] == method) & (sets["repetition"] == repetition)]
            members = points.loc[names]
            panels.dots(panel, points["x"], points["y"], panels.BACKDROP)
            panels.problem_dots(panel, members["x"], members["y"], members, BLUE, scale=0.85)
            panel.set_title(f"{safe_label(method, 16)} {repetition}")
    grid[0, 0].locator_params(nbins=3)
    figure.supxlabel("Principal component 1")
    figure.supylabel("Principal component 2")
    panels.function_key(figure, list(grid.flat), points)
    return figure
