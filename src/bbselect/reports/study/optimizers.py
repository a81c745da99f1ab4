"""Figures 4 and 5: how the optimizers complement each other."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

from bbselect.problems.table import KEY
from bbselect.reports.page import Block, Section, Table
from bbselect.reports.study import panels, views
from bbselect.reports.study.paper_figure import PaperFigure
from bbselect.reports.study.shortlist import EVERYONE, Shortlist
from bbselect.reports.style import BLUE, MARKERS, VERMILION, new_figure, safe_label
from bbselect.reports.wording import (
    AOCC_FORMAT,
    PERCENT_FORMAT,
    counted,
    dimension_name,
    percent,
    some_of,
)
from bbselect.selection.complementarity import MOST_ENUMERATED, SEPARATOR, SMALLEST_PORTFOLIO
from bbselect.selection.portfolios.tables import FEW_OPTIMIZERS

_AGAINST_SBS = PaperFigure(4, "solvers_against_sbs")
_PORTFOLIOS = PaperFigure(5, "portfolio_gaps")
_LEADING_ROWS = 10


def compare_optimizers(
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    portfolios: pd.DataFrame,
    portfolio_aocc: pd.DataFrame,
    shortlist: Shortlist = EVERYONE,
) -> Section:
    used = [shortlist.name(name) for name in portfolio_aocc.columns.drop(KEY)]
    portfolios = _with_short_names(portfolios, shortlist)
    measure = views.measure(performance)
    rankings: list[Block] = []
    against_sbs: list[Block] = []
    gaps: list[Block] = []
    findings: list[str] = []
    for dimension, aocc in views.aocc_tables(shortlist.renamed(performance)):
        aocc = aocc[aocc.mean().sort_values(ascending=False, kind="stable").index]
        candidates = portfolios[portfolios["dimension"] == dimension]
        complete = aocc.dropna(axis=1)
        gaps.append(_portfolios_block(dimension, candidates, used, measure, complete.shape[1]))
        if complete.empty:
            against_sbs.append(_AGAINST_SBS.omitted(dimension, "no optimizer ran on every problem"))
            continue
        traits = views.traits(problems, dimension).loc[aocc.index]
        sbs = complete.columns[0]
        rankings += _ranking_blocks(dimension, aocc, sbs, traits, measure, shortlist)
        against_sbs.append(_against_sbs_block(dimension, aocc, sbs, traits, measure, shortlist))
        findings.append(" ".join(_sentences(dimension, complete, candidates, used, measure)))
    return Section(
        "The optimizers", [*rankings, *against_sbs, *gaps], [*findings, *shortlist.naming]
    )


def _with_short_names(portfolios: pd.DataFrame, shortlist: Shortlist) -> pd.DataFrame:
    if not shortlist.short_names:
        return portfolios
    labels = [
        SEPARATOR.join(sorted(map(shortlist.name, label.split(SEPARATOR))))
        for label in portfolios["portfolio"]
    ]
    return portfolios.assign(portfolio=labels, sbs=portfolios["sbs"].map(shortlist.name))


def _sentences(
    dimension: int, aocc: pd.DataFrame, portfolios: pd.DataFrame, used: list[str], measure: str
) -> Iterator[str]:
    """State the findings. `aocc` has the optimizers that ran on every problem, the best first."""
    sbs, vbs = aocc.iloc[:, 0], aocc.max(axis=1)
    yield (
        f"In {dimension_name(dimension)} the single best solver is {sbs.name}, with a mean "
        f"{measure} of {sbs.mean():{AOCC_FORMAT}}. "
        f"It is best or tied on {percent((sbs >= vbs).mean())} of the "
        f"problems, and a perfect choice among {counted(aocc.shape[1], 'optimizer')} would add "
        f"{(vbs - sbs).mean():{AOCC_FORMAT}}."
    )
    if equals := views.leaders(aocc.mean())[1:]:
        yield f"It ties with {some_of(equals)}, and is the SBS only because its name comes first."
    if set(used) < set(aocc.columns):
        means = aocc[used].mean()
        best = views.leaders(means)
        verdict = f"{some_of(best)} {'tie' if len(best) > 1 else 'is best'}"
        yield (
            f"Among the {len(used)} that the selectors choose from, {verdict} and "
            f"the gap is {aocc[used].max(axis=1).mean() - means.max():{AOCC_FORMAT}}."
        )
    if len(portfolios) > 1:
        widest = portfolios.iloc[portfolios["gap"].argmax()]
        which = "of the paper's optimizers" if aocc.shape[1] > MOST_ENUMERATED else "compared"
        yield (
            f"Of {len(portfolios):,} portfolios {which}, {widest['portfolio']} has the widest "
            f"gap, {widest['gap']:{AOCC_FORMAT}}."
        )


def _share_better(aocc: pd.DataFrame, sbs: str) -> pd.Series:
    """Return the share of its problems on which each optimizer beats the SBS."""
    return aocc.gt(aocc[sbs], axis=0).sum() / aocc.count()


def _ranking_blocks(
    dimension: int,
    aocc: pd.DataFrame,
    sbs: str,
    traits: pd.DataFrame,
    measure: str,
    shortlist: Shortlist,
) -> list[Table]:
    """Tabulate the optimizers. Of many, only the best are listed outside a folded table."""
    is_bbob = traits["kind"] == "bbob"
    shares = {
        "best or tied on": aocc.ge(aocc.max(axis=1), axis=0).sum() / aocc.count(),
        "beats the SBS on": _share_better(aocc, sbs),
    }
    if is_bbob.any() and not is_bbob.all():
        shares["beats it on BBOB"] = _share_better(aocc[is_bbob], sbs)
        shares["beats it on the others"] = _share_better(aocc[~is_bbob], sbs)
    table = pd.DataFrame({"problems": aocc.count(), f"mean {measure}": aocc.mean(), **shares})
    table = table.rename_axis("optimizer").reset_index()
    formats = {"problems": ",", f"mean {measure}": AOCC_FORMAT}
    formats |= dict.fromkeys(shares, PERCENT_FORMAT)
    where = dimension_name(dimension)
    caption = f"The optimizers in {where}, each on the problems that it ran on. The SBS is {sbs}."
    if len(table) > FEW_OPTIMIZERS:
        caption += f" These are the best {_LEADING_ROWS} of {len(table):,}."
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


def _against_sbs_block(
    dimension: int,
    aocc: pd.DataFrame,
    sbs: str,
    traits: pd.DataFrame,
    measure: str,
    shortlist: Shortlist,
) -> Block:
    drawn = aocc[list(dict.fromkeys([sbs, *shortlist.drawn(dimension, aocc.columns)]))]
    if drawn.shape[1] < 2:
        return _AGAINST_SBS.omitted(dimension, "only one optimizer ran")
    return _AGAINST_SBS.plot(
        dimension,
        partial(_draw_against_sbs, drawn, sbs, traits, measure),
        f"Each optimizer against the single best solver, {sbs}, with a mark for each problem. "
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
    figure.supxlabel(f"{safe_label(measure)} of the single best solver, {safe_label(sbs)}")
    figure.supylabel(f"{safe_label(measure)} of the other optimizer")
    panels.function_key(figure, grid, traits)
    return figure


def _portfolios_block(
    dimension: int, portfolios: pd.DataFrame, used: list[str], measure: str, optimizers: int
) -> Block:
    are_many = optimizers > MOST_ENUMERATED
    if portfolios.empty:
        reason = f"it needs {SMALLEST_PORTFOLIO} optimizers that ran on every problem"
        if are_many:
            reason = f"{optimizers:,} optimizers have too many subsets. See the next section"
        return _PORTFOLIOS.omitted(dimension, reason)
    whose = "of the paper's " if are_many else ""
    return _PORTFOLIOS.plot(
        dimension,
        partial(_draw_portfolios, portfolios, SEPARATOR.join(sorted(used)), measure),
        f"What a perfect selector would gain in {counted(len(portfolios), 'portfolio')} of "
        f"{SMALLEST_PORTFOLIO} or more {whose}optimizers, grouped by each portfolio's single best "
        "solver. The higher a mark, the better its optimizers complement each other.",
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
        xlabel="Single best solver of the portfolio",
        ylabel=f"VBS − SBS, in mean {safe_label(measure)}",
    )
    panel.set_ylim(0, 1.07 * gaps.max() or 1)
    figure.legend(loc="outside right upper")
    return figure
