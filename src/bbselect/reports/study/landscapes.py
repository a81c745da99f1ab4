"""Figures 1 and 2: how the problems differ in their landscape features."""

from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.cbook import boxplot_stats
from matplotlib.colors import ListedColormap, LogNorm
from matplotlib.figure import Figure

from bbselect.reports.page import Block, Section
from bbselect.reports.study import panels, views
from bbselect.reports.study.paper_figure import PaperFigure
from bbselect.reports.study.projection import NO_PLANE, Projection, project
from bbselect.reports.style import BLUE, GREEN, GREY, ORANGE, VERMILION, new_figure, safe_label
from bbselect.reports.wording import counted, dimension_name, display_name, percent

_RANGES = PaperFigure(1, "feature_ranges")
_MAP = PaperFigure(2, "feature_space")
_GROUP_COLOURS = (BLUE, ORANGE, GREEN, VERMILION)
_COMPONENT_TICKS = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24)
_COMPONENT_COLOURS = ListedColormap(colormaps["GnBu"](np.linspace(0.42, 1, 256)))


def describe_landscapes(problems: pd.DataFrame, features: pd.DataFrame) -> Section:
    ranges: list[Block] = []
    maps: list[Block] = []
    findings = []
    for dimension, values in views.feature_tables(features):
        traits = views.traits(problems, dimension).loc[values.index]
        projection = project(values, traits)
        ranges.append(_ranges_block(dimension, values, traits))
        maps.append(_map_block(dimension, projection))
        if clauses := [*_hull_finding(projection), *_narrowing_finding(values, traits)]:
            findings.append(f"In {dimension_name(dimension)}, {'; '.join(clauses)}.")
    return Section("The problems' landscapes", [*ranges, *maps], findings)


def _hull_finding(projection: Projection | None) -> list[str]:
    if projection is None or np.isnan(share := projection.share_within_hull()):
        return []
    return [
        f"{percent(share)} of the problems outside BBOB lie within its convex hull in the "
        "plane of Figure 2"
    ]


def _narrowing_finding(features: pd.DataFrame, traits: pd.DataFrame) -> list[str]:
    mixtures = _extreme_mixtures(traits)
    if len(mixtures) < 2 or min(rows.sum() for rows in mixtures.values()) < 2:
        return []
    few, many = (
        features[rows].quantile(0.75) - features[rows].quantile(0.25) for rows in mixtures.values()
    )
    fewest, most = mixtures
    return [
        f"problems of {most} components vary less than those of {fewest} in "
        f"{(many < few).sum()} of {counted(len(few), 'feature')}, by interquartile range"
    ]


def _extreme_mixtures(traits: pd.DataFrame) -> dict[int, pd.Series]:
    """Mark the mixtures that have the fewest components, and those that have the most."""
    components = traits["components"].where(traits["kind"] != "bbob", 0)
    counts = sorted(set(components) - {0})
    return {count: components == count for count in counts[:1] + counts[-1:]}


def _groups(traits: pd.DataFrame) -> dict[str, pd.Series]:
    """Choose the groups of problems that Figure 1 compares.

    These are BBOB and the extreme mixtures, as in the paper. If there are other problems, they are
    the commonest kinds of problem.
    """
    kinds = traits["kind"]
    if traits["components"].all() and (mixtures := _extreme_mixtures(traits)):
        bbob = {"BBOB": kinds == "bbob"} if (kinds == "bbob").any() else {}
        return bbob | {counted(count, "component"): rows for count, rows in mixtures.items()}
    commonest = kinds.value_counts().index[: len(_GROUP_COLOURS)]
    return {display_name(kind): kinds == kind for kind in sorted(commonest)}


def _ranges_block(dimension: int, features: pd.DataFrame, traits: pd.DataFrame) -> Block:
    shown = features.iloc[:, : views.MOST_FEATURES_DRAWN]
    return _RANGES.plot(
        dimension,
        partial(_draw_ranges, {name: shown[rows] for name, rows in _groups(traits).items()}),
        "The selected features, each scaled to [0, 1] over all problems of the dimension. A box "
        "spans the quartiles, with the median in black; whiskers reach the last value within 1.5 "
        f"box lengths, and dots are the rest.{views.features_left_out(features.shape[1])}",
    )


def _draw_ranges(groups: dict[str, pd.DataFrame]) -> Figure:
    names = next(iter(groups.values())).columns
    figure = new_figure(4.2)
    panel = figure.subplots()
    width = 0.78 / len(groups)
    # We draw a whole group at once, because `Axes.boxplot` takes seconds for so many boxes.
    for place, ((group, values), colour) in enumerate(zip(groups.items(), cycle(_GROUP_COLOURS))):
        x = np.arange(len(names)) + (place - (len(groups) - 1) / 2) * width
        box = pd.DataFrame(boxplot_stats(values.to_numpy(float)))
        label = f"{safe_label(group)} ({counted(len(values), 'problem')})"
        panel.vlines(x, box["whislo"], box["whishi"], colour, linewidth=0.6)
        panel.bar(x, box["q3"] - box["q1"], 0.9 * width, box["q1"], color=colour, label=label)
        panel.hlines(box["med"], x - 0.45 * width, x + 0.45 * width, "black", linewidth=0.8)
        outliers = np.repeat(x, box["fliers"].map(len)), np.concatenate(box["fliers"])
        panel.plot(*outliers, ".", color=colour, markersize=2, markeredgewidth=0, rasterized=True)
    labels = [safe_label(name, 36) for name in names]
    panel.set_xticks(range(len(names)), labels, rotation=55, ha="right", rotation_mode="anchor")
    panel.tick_params("x", labelsize=min(7, 300 / len(names)))
    panel.set(xlim=(-0.6, len(names) - 0.4), ylim=(-0.02, 1.02), ylabel="Normalised value")
    panel.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=min(len(groups), 3))
    return figure


def _map_block(dimension: int, projection: Projection | None) -> Block:
    if projection is None:
        return _MAP.omitted(dimension, NO_PLANE)
    hull = " Diamonds are BBOB instances, and the dashed line is their convex hull."
    return _MAP.plot(
        dimension,
        partial(_draw_map, projection),
        f"All {counted(len(projection.points), 'problem')} along the first two principal "
        f"components of the selected features, fitted on {projection.basis}."
        f"{hull if projection.hull else ''}",
    )


def _draw_map(projection: Projection) -> Figure:
    figure = new_figure(4.4)
    panel = figure.subplots()
    points = projection.points
    bbob = points[points["kind"] == "bbob"]
    # Mixtures of many components crowd together, so they go on top.
    others = points[points["kind"] != "bbob"].sort_values("components")
    panels.function_key(figure, [panel], bbob)
    if others["components"].nunique() > 1 and others["components"].all():
        area = np.clip(350 / np.sqrt(len(others)), 1, 14)
        mixtures = panel.scatter(
            *(others["x"], others["y"], area, others["components"]),
            cmap=_COMPONENT_COLOURS,
            norm=LogNorm(),
            linewidths=0,
            rasterized=True,
        )
        bar = figure.colorbar(mixtures, aspect=35, fraction=0.03, pad=0.02, format="%d")
        bar.set_ticks(np.intersect1d(_COMPONENT_TICKS, others["components"]).tolist())
        bar.set_label("Components (dots)")
        bar.minorticks_off()
    elif 1 < others["kind"].nunique() <= len(panels.KIND_COLOURS):
        colours = panels.colour_key(figure, others["kind"].map(display_name))
        for kind, colour in colours.items():
            part = others[others["kind"].map(display_name) == kind]
            panels.dots(panel, part["x"], part["y"], colour, scale=1.5)
    else:
        panels.dots(panel, others["x"], others["y"], BLUE, scale=1.5)
    panels.bbob_dots(panel, bbob["x"], bbob["y"], bbob["function"], area=20)
    if hull := projection.hull:
        corners = hull.points[hull.vertices].T
        panel.fill(*corners, fill=False, edgecolor=GREY, linestyle="--", linewidth=0.7)
    panel.set(xlabel=projection.axis_label(0), ylabel=projection.axis_label(1))
    return figure
