"""Figures 7 and 8: how a selector's quality depends on its training set."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from bbselect.reports.page import Block, Section, Table
from bbselect.reports.study import views
from bbselect.reports.study.crowding import explain_crowding, without_crowded
from bbselect.reports.study.gap_grids import GapGrid, by_set, by_size, draw_grid
from bbselect.reports.study.paper_figure import PaperFigure
from bbselect.reports.wording import (
    PERCENT_FORMAT,
    counted,
    dimension_name,
    display_name,
    joined,
    percent,
)
from bbselect.selection.instances import UNSEEN
from bbselect.selection.set_tests import SbsRule

_BY_SET = PaperFigure(7, "gap_closed_by_set")
_BY_SIZE = PaperFigure(8, "gap_closed_by_size")
_READING = (
    "Here the SBS and the VBS are those of the portfolio that the selectors choose from. A "
    "selector that closes 100% of the gap always picks the best optimizer. At 0% it equals the "
    "SBS, and below that it does worse. Where the SBS is best on every test problem there is no "
    "gap, and the share is undefined: the figures show n/a, and means leave it out. A problem is "
    "unseen if the training set holds neither the problem nor another instance of its "
    "function. In the figures, ≪0 means below −999%."
)
_SBS_IS_BEST_ON = {
    "all_problems": "all problems of the dimension",
    "training_set": "each selector's training set",
    "test_set": "the test problems",
}


def compare_selectors(
    gap_closed: pd.DataFrame, crowded: pd.DataFrame, sbs_rule: SbsRule = "all_problems"
) -> Section:
    sets: list[Block] = []
    sizes: list[Block] = []
    tables: list[Block] = []
    findings: list[str] = []
    for dimension, results in without_crowded(gap_closed, crowded).groupby("dimension"):
        grid, unseen = by_size(results), results[results["test_method"] == UNSEEN]
        if len(results) == len(unseen) == 1:
            reason = "there is only one selector, and one test of it"
            sets.append(_BY_SET.omitted(dimension, reason))
            sizes.append(_BY_SIZE.omitted(dimension, reason))
        else:
            sets.append(_by_set_block(dimension, results))
            sizes.append(_by_size_block(dimension, grid))
        if not unseen.empty:
            tables.append(_unseen_block(dimension, unseen))
        findings.append(f"{_unseen_finding(dimension, unseen)} {_baseline(results, sbs_rule)}")
        findings += _matching_finding(dimension, results)
    blocks = [_READING, *explain_crowding(crowded), *sets, *sizes, *tables]
    return Section("The selectors", blocks, findings)


def _baseline(results: pd.DataFrame, rule: SbsRule) -> str:
    names = joined(sorted(set(results["sbs"])), "or")
    return f"The SBS here is {names}, the portfolio's best optimizer on {_SBS_IS_BEST_ON[rule]}."


def _unseen_finding(dimension: int, unseen: pd.DataFrame) -> str:
    if unseen.empty:
        return (
            f"In {dimension_name(dimension)} no problem is unseen: each training set holds "
            "every problem, or another instance of its function."
        )
    defined = unseen.dropna(subset="gap_closed")
    if defined.empty:
        return (
            f"In {dimension_name(dimension)} there is no gap on unseen problems, so the gap "
            "closed is undefined."
        )
    means = defined.groupby(["train_method", "train_size"])["gap_closed"].mean()
    method, size = means.idxmax()
    if len(means) == 1:
        return (
            f"In {dimension_name(dimension)}, training on {size:,} problems "
            f"({display_name(method)}) closes {percent(means.max())} of the portfolio's gap on "
            "unseen problems."
        )
    verdict = (
        f"the best training sets are {display_name(method)} ones of {size:,}, whose selectors "
        f"close {percent(means.max())} of their portfolio's gap on unseen problems"
        if means.max() > 0
        else "no kind of training set gives selectors that beat their portfolio's SBS on unseen "
        "problems, on average"
    )
    if defined["sbs"].nunique() > 1:  # a set would gain from having a poor baseline
        verdict = "the training sets are not ranked, because their SBSs differ"
    methods = sorted(means.index.unique(0), key=views.method_order)
    trends = "; ".join(_trend(method, means[method]) for method in methods)
    return " ".join(
        [f"In {dimension_name(dimension)} {verdict}. By method: {trends}.", *_bbob_finding(defined)]
    )


def _trend(method: str, by_training_size: pd.Series) -> str:
    ends = by_training_size.iloc[[0, -1]] if len(by_training_size) > 1 else by_training_size
    steps = (f"{percent(share)} at size {size:,}" for size, share in ends.items())
    return f"{display_name(method)} {joined(steps)}"


def _bbob_finding(unseen: pd.DataFrame) -> Iterator[str]:
    closed = unseen["gap_closed"][unseen["train_method"] == "bbob"]
    if len(closed):
        wins = f"{(closed > 0).sum()} of {len(closed)}"
        yield f"Of the selectors trained on BBOB alone, {wins} beat the SBS on unseen problems."


def _matching_finding(dimension: int, results: pd.DataFrame) -> Iterator[str]:
    """Count how often it is best to choose the training set by the test set's own method."""
    grid = by_size(results.assign(gap_closed=results["gap_closed_without_overlap"]))
    wins = []
    for method, size in grid.closed.columns.intersection(grid.closed.index):
        closed = grid.closed[method, size].xs(size, level=1).dropna()
        if method in closed and len(closed) > 1:
            wins.append(closed[method] > closed.drop(method).max())
    if wins:
        yield (
            f"In {dimension_name(dimension)}, with training and test sets of one size, it is "
            "best to choose both by the same method in "
            f"{sum(wins)} of {counted(len(wins), 'case')}. "
            "Functions that the two sets share are left out of this count, but not of Figure 8."
        )


def _by_set_block(dimension: int, results: pd.DataFrame) -> Block:
    size = views.featured_size(results["train_method"], results["train_size"])
    return _BY_SET.plot(
        dimension,
        partial(draw_grid, by_set(results, size), "repetition"),
        f"The percentage of the gap closed by the selector trained on each set of {size:,} "
        "problems (rows), on each of those sets and on its unseen problems (columns). Blue is "
        "worse than the SBS. On the diagonal a selector is tested on its own training set. "
        "Other sets can share problems or BBOB functions with it; the unseen problems do not.",
    )


def _by_size_block(dimension: int, grid: GapGrid) -> Block:
    if grid.closed.empty:
        return _BY_SIZE.omitted(dimension, "no selector was tested beyond its own training set")
    return _BY_SIZE.plot(
        dimension,
        partial(draw_grid, grid, "set size"),
        "The percentage of the gap closed, as a mean over all repetitions of the training sets "
        "(rows) and the test sets (columns). Tests on a selector's own training set are left "
        "out, and a dash means that no other is left. Two sets can share problems or BBOB "
        "functions, which flatters those cells; the unseen problems share neither.",
    )


def _unseen_block(dimension: int, unseen: pd.DataFrame) -> Table:
    table = (
        unseen.assign(method=unseen["train_method"].map(display_name), size=unseen["train_size"])
        .groupby(["size", "method"], as_index=False)["gap_closed"]
        .agg(selectors="size", mean="mean", worst="min", best="max")
    )
    return Table(
        table,
        f"Gap closed on unseen problems in {dimension_name(dimension)}, with its range over "
        "training sets",
        {"size": ",", **dict.fromkeys(["mean", "worst", "best"], PERCENT_FORMAT)},
        folded=True,
    )
