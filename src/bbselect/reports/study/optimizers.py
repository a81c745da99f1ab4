"""Figures 4 and 5: how the optimizers complement each other."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from bbselect.reports.page import Block, Section, Table
from bbselect.reports.study import panels, views
from bbselect.reports.study.paper_figure import PaperFigure
from bbselect.reports.study.shortlist import EVERYONE, Shortlist
from bbselect.reports.study.standings import Standings
from bbselect.reports.style import BLUE, MARKERS, VERMILION, new_figure, safe_label
from bbselect.reports.wording import (
    AOCC_FORMAT,
    PERCENT_FORMAT,
    amount,
    counted,
    dimension_name,
    interval_cell,
    percent,
)
from bbselect.selection.complementarity import MOST_ENUMERATED, SEPARATOR, SMALLEST_PORTFOLIO
from bbselect.selection.portfolios.tables import FEW_OPTIMIZERS

TITLE = "The optimizers"

_AGAINST_SBS = PaperFigure(4, "solvers_against_sbs")
_PORTFOLIOS = PaperFigure(5, "portfolio_gaps")
_LEADING_ROWS = 10


def compare_optimizers(
    standings: Mapping[int, Standings],
    performance: pd.DataFrame,
    portfolios: pd.DataFrame,
    shortlist: Shortlist = EVERYONE,
) -> Section:
    portfolios = _with_short_names(portfolios, shortlist)
    rankings: list[Block] = []
    against_sbs: list[Block] = []
    gaps: list[Block] = []
    for dimension, every in views.aocc_tables(shortlist.renamed(performance)):
        if (it := standings.get(dimension)) is None:
            reason = "no problem has a result of every optimizer"
            against_sbs.append(_AGAINST_SBS.omitted(dimension, reason))
            gaps.append(_PORTFOLIOS.omitted(dimension, reason))
            continue
        # A mean over other problems says nothing about the order, so those optimizers come last.
        aocc = every.loc[it.scores.index, [*it.scores, *it.unfinished]].dropna(axis=1, how="all")
        rankings += _ranking_blocks(it, aocc, shortlist)
        against_sbs.append(_against_sbs_block(it, aocc, shortlist))
        candidates = portfolios[portfolios["dimension"] == dimension]
        gaps.append(_portfolios_block(it, candidates, every.dropna(axis=1).shape[1]))
    return Section(TITLE, [*shortlist.naming, *rankings, *against_sbs, *gaps])


def _with_short_names(portfolios: pd.DataFrame, shortlist: Shortlist) -> pd.DataFrame:
    if not shortlist.short_names:
        return portfolios
    labels = [
        SEPARATOR.join(sorted(map(shortlist.name, label.split(SEPARATOR))))
        for label in portfolios["portfolio"]
    ]
    return portfolios.assign(portfolio=labels, sbs=portfolios["sbs"].map(shortlist.name))


def _share_better(aocc: pd.DataFrame, sbs: str) -> pd.Series:
    """Return the share of its problems on which each optimizer beats the SBS."""
    return aocc.gt(aocc[sbs], axis=0).sum() / aocc.count()


def _ranking_blocks(standings: Standings, aocc: pd.DataFrame, shortlist: Shortlist) -> list[Table]:
    """Tabulate the optimizers. Of many, only the first are listed outside a folded table."""
    sbs, measure, is_bbob = standings.sbs, standings.measure, standings.traits["kind"] == "bbob"
    behind = {name: standings.mean((aocc[sbs] - aocc[name]).dropna()) for name in aocc}
    shares = {"beats the SBS on": _share_better(aocc, sbs)}
    if is_bbob.any() and not is_bbob.all():
        shares["beats it on BBOB"] = _share_better(aocc[is_bbob], sbs)
        shares["beats it on the others"] = _share_better(aocc[~is_bbob], sbs)
    columns = {
        "problems": aocc.count(),
        f"mean {measure}": aocc.mean(),
        "behind the SBS by": pd.Series(
            {name: interval_cell(it.value, it.low, it.high) for name, it in behind.items()}
        ).mask(aocc.columns == sbs, ""),
    }
    table = pd.DataFrame(columns | shares)
    table = table.rename_axis("optimizer").reset_index()
    formats = {"problems": ",", f"mean {measure}": AOCC_FORMAT}
    formats |= dict.fromkeys(shares, PERCENT_FORMAT)
    where = dimension_name(standings.dimension)
    caption = f"The optimizers in {where}. The SBS is {sbs}."
    if standings.unfinished:
        caption += " Those that ran on only some problems come last, and are compared on those."
    if len(table) > FEW_OPTIMIZERS:
        caption += f" These are the first {_LEADING_ROWS} of {len(table):,}."
    leading = table if len(table) <= FEW_OPTIMIZERS else table[:_LEADING_ROWS]
    tables = [Table(leading, caption, formats)]
    if shortlist.short_names:
        full_names = {short: name for name, short in shortlist.short_names.items()}
        table = table.assign(**{"full name": table["optimizer"].map(full_names).fillna("")})
    if table is not leading:
        every = f"All {len(table):,} optimizers in {where}"
        named = ", and what their short names stand for" if shortlist.short_names else ""
        tables.append(Table(table, every + named, formats, folded=True))
    return tables


def _against_sbs_block(standings: Standings, aocc: pd.DataFrame, shortlist: Shortlist) -> Block:
    dimension, sbs = standings.dimension, standings.sbs
    drawn = aocc[list(dict.fromkeys([sbs, *shortlist.drawn(dimension, aocc.columns)]))]
    if drawn.shape[1] < 2:
        return _AGAINST_SBS.omitted(dimension, "only one optimizer ran")
    return _AGAINST_SBS.plot(
        dimension,
        partial(_draw_against_sbs, drawn, sbs, standings.traits, standings.measure),
        f"Each optimizer against the SBS, {sbs}, with a dot for each problem. "
        "Above the diagonal the optimizer is the better one. Some optimizer beats the SBS on "
        f"{percent((aocc.max(axis=1) > aocc[sbs]).mean())} of the problems.{shortlist.note}",
    )


def _draw_against_sbs(aocc: pd.DataFrame, sbs: str, traits: pd.DataFrame, measure: str) -> Figure:
    shares = _share_better(aocc, sbs).drop(sbs)
    figure, grid = panels.square_panels(len(shares), columns=4)
    for (name, share), panel in zip(shares.items(), grid, strict=True):
        ran = aocc[name].notna()
        panels.problem_dots(panel, aocc[sbs][ran], aocc[name][ran], traits[ran], BLUE)
        panels.diagonal(panel, aocc)
        among = "" if ran.all() else f" of {ran.sum():,}"
        panel.set_title(f"{safe_label(name, 22)}\nbetter on {percent(share)}{among}", fontsize=7.5)
    figure.supxlabel(f"{safe_label(measure)} of the SBS, {safe_label(sbs)}")
    figure.supylabel(f"{safe_label(measure)} of the other optimizer")
    panels.function_key(figure, grid, traits)
    return figure


def _portfolios_block(standings: Standings, portfolios: pd.DataFrame, optimizers: int) -> Block:
    dimension, used = standings.dimension, SEPARATOR.join(sorted(standings.portfolio))
    are_many = optimizers > MOST_ENUMERATED
    if portfolios.empty:
        reason = f"it needs {SMALLEST_PORTFOLIO} optimizers that ran on every problem"
        if are_many:
            reason = f"{optimizers:,} optimizers have too many subsets"
        return _PORTFOLIOS.omitted(dimension, reason)
    whose = "of the paper's " if are_many else ""
    widest = portfolios.iloc[portfolios["gap"].argmax()]
    return _PORTFOLIOS.plot(
        dimension,
        partial(_draw_portfolios, portfolios, used, standings.measure),
        f"The gaps of {counted(len(portfolios), 'portfolio')} of {SMALLEST_PORTFOLIO} or more "
        f"{whose}optimizers, grouped by each one's own SBS. The higher a dot, the better its "
        f"optimizers complement each other. No gap is wider than the {amount(widest['gap'])} of "
        f"{widest['portfolio']}.",
    )


def _draw_portfolios(portfolios: pd.DataFrame, used: str, measure: str) -> Figure:
    figure = new_figure(3.6)
    panel = figure.subplots()
    leaders = portfolios.groupby("sbs")["sbs_aocc"].max().sort_values(ascending=False).index
    ranks, sizes = pd.factorize(portfolios["size"], sort=True)
    x = leaders.get_indexer(portfolios["sbs"]) + 0.75 * ((ranks + 0.5) / len(sizes) - 0.5)
    gaps = portfolios["gap"].to_numpy()
    colours = colormaps["viridis"](np.linspace(0, 0.85, len(sizes)))
    for rank, size in enumerate(sizes):
        panel.plot(
            *(x[ranks == rank], gaps[ranks == rank], MARKERS[rank % len(MARKERS)]),
            color=colours[rank],
            markersize=4.5,
            markeredgecolor="white",
            markeredgewidth=0.3,
            label=f"{size} optimizers",
            rasterized=len(gaps) > panels.MOST_VECTOR_DOTS,
        )
    if (is_used := (portfolios["portfolio"] == used).to_numpy()).any():
        ring: dict[str, Any] = {"markersize": 10, "fillstyle": "none", "color": VERMILION}
        panel.plot(x[is_used], gaps[is_used], "o", label="The selectors'\nportfolio", **ring)
    labels = [safe_label(name, 24) for name in leaders]
    panel.set_xticks(range(len(leaders)), labels, rotation=30, ha="right", rotation_mode="anchor")
    panel.set_xticks(np.arange(len(leaders) + 1) - 0.5, minor=True)
    panel.tick_params(which="minor", length=0)
    panel.grid(axis="x", which="minor")
    panel.set(
        xlabel="SBS of the portfolio",
        ylabel=f"Its gap, in mean {safe_label(measure)}",
    )
    panel.set_ylim(0, 1.07 * gaps.max() or 1)
    figure.legend(loc="outside right upper")
    return figure
