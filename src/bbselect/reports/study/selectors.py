"""Figures 7 and 8: how a selector's quality depends on its training set."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from bbselect.reports.page import Block, Section, Table
from bbselect.reports.study import views
from bbselect.reports.study.crowding import explain_crowding, without_crowded
from bbselect.reports.study.gap_grids import GapGrid, by_set, by_size, draw_grid
from bbselect.reports.study.paper_figure import PaperFigure
from bbselect.reports.study.standings import Standings
from bbselect.reports.study.trials import KIND, Trials
from bbselect.reports.wording import (
    PERCENT_FORMAT,
    counted,
    dimension_name,
    dimension_suffix,
    display_name,
    joined,
)
from bbselect.selection.instances import UNSEEN
from bbselect.selection.set_tests import SbsRule

TITLE = "The selectors"

_BY_SET = PaperFigure(7, "gap_closed_by_set")
_BY_SIZE = PaperFigure(8, "gap_closed_by_size")
_READING = (
    "Where the portfolio's SBS is as good as any on every test problem there is no gap to close: "
    "the figures show n/a, and means leave it out. In the figures, ≪0 means below −999%."
)
_SBS_IS_FOUND_ON = {
    "all_problems": "all problems",
    "training_set": "each selector's training set",
    "test_set": "the test problems",
}


def compare_selectors(
    gap_closed: pd.DataFrame,
    crowded: pd.DataFrame,
    standings: Mapping[int, Standings],
    trials: Mapping[int, Trials],
    sbs_rule: SbsRule = "all_problems",
) -> Section:
    sets: list[Block] = []
    sizes: list[Block] = []
    findings: list[str] = []
    for dimension, results in without_crowded(gap_closed, crowded).groupby("dimension"):
        if len(results) == 1 and (results["test_method"] == UNSEEN).all():
            reason = "there is only one selector, and one test of it"
            sets.append(_BY_SET.omitted(dimension, reason))
            sizes.append(_BY_SIZE.omitted(dimension, reason))
        else:
            baseline = _baseline(results, sbs_rule)
            sets.append(_by_set_block(dimension, results, baseline))
            sizes.append(_by_size_block(dimension, by_size(results), baseline))
        findings += _matching_finding(dimension, results)
    tables = [_unseen_block(standings[dimension], it) for dimension, it in trials.items()]
    return Section(TITLE, [*explain_crowding(crowded), *tables, _READING, *sizes, *sets, *findings])


def _baseline(results: pd.DataFrame, rule: SbsRule) -> str:
    names = joined(sorted(set(results["sbs"])), "or")
    return f"Blue is worse than {names}, the portfolio's SBS as found on {_SBS_IS_FOUND_ON[rule]}."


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
            f"In {dimension_name(dimension)}, with training and test sets of one size, "
            "choosing both by the same method closes the most in "
            f"{sum(wins)} of {counted(len(wins), 'case')}. "
            "Functions that the two sets share are left out of this count, but not of Figure 8."
        )


def _by_set_block(dimension: int, results: pd.DataFrame, baseline: str) -> Block:
    size = views.featured_size(results["train_method"], results["train_size"])
    return _BY_SET.plot(
        dimension,
        partial(draw_grid, by_set(results, size), "repetition"),
        "The percentage of the portfolio's gap closed by the selector trained on each set of "
        f"{size:,} problems (rows), on each of those sets and on its unseen problems (columns). "
        f"{baseline} On the diagonal a selector is tested on its own training set. "
        "Other sets can share problems or BBOB functions with it; the unseen problems do not.",
    )


def _by_size_block(dimension: int, grid: GapGrid, baseline: str) -> Block:
    if grid.closed.empty:
        return _BY_SIZE.omitted(dimension, "no selector was tested beyond its own training set")
    return _BY_SIZE.plot(
        dimension,
        partial(draw_grid, grid, "set size"),
        "The percentage of the portfolio's gap closed, as a mean over all repetitions of the "
        "training sets (rows) and the test sets (columns). Tests on a selector's own training set "
        "are left out, and a dash means that no other is left. Two sets can share problems or BBOB "
        f"functions, which flatters those cells; the unseen problems share neither. {baseline}",
    )


def _unseen_block(standings: Standings, trials: Trials) -> Table:
    kinds = trials.results.groupby(KIND).agg(
        selectors=("closed", "size"),
        closed=("closed", "mean"),
        lowest=("closed", "min"),
        highest=("closed", "max"),
        lead=("lead", "mean"),
    )
    kinds = kinds.sort_values("closed", ascending=False, kind="stable")
    verdicts = dict.fromkeys(trials.closed, "behind") if len(trials.closed) > 1 else {}
    if verdicts:
        leaders = trials.leaders
        verdicts |= dict.fromkeys(leaders, "undecided" if len(leaders) > 1 else "best")
    lead = f"against {standings.sbs}"
    table = kinds.rename(columns={"closed": "gap closed", "lead": lead}).reset_index()
    table["method"] = table["method"].map(display_name)
    if verdicts:
        table["among these"] = [verdicts.get(kind) for kind in kinds.index]
    return Table(
        table,
        f"Each kind of training set{dimension_suffix(standings.dimension)}, with the mean and the "
        "range of its selectors on unseen problems. The gap closed counts from the portfolio's "
        f"SBS, {standings.portfolio_sbs}. “Against” is their mean {standings.measure} minus that "
        f"of the SBS of all optimizers, {standings.sbs}.",
        {"size": ",", lead: "+z.3f"}
        | dict.fromkeys(["gap closed", "lowest", "highest"], PERCENT_FORMAT),
    )
