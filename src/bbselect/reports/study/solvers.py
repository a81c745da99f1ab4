"""Figures 4 and 5: how the solvers complement each other."""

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
from bbselect.reports.style import BLUE, MARKERS, VERMILION, new_figure, plain
from bbselect.reports.wording import AOCC, PERCENT, PaperFigure, counted, percent, space
from bbselect.selection.complementarity import SEPARATOR, SMALLEST_PORTFOLIO

_DUELS = PaperFigure(4, "solvers_against_sbs")
_PORTFOLIOS = PaperFigure(5, "portfolio_gaps")


def compare_solvers(
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    portfolios: pd.DataFrame,
    portfolio_aocc: pd.DataFrame,
) -> Section:
    used = list(portfolio_aocc.columns.drop(KEY))
    measure = views.measure(performance)
    rankings: list[Block] = []
    duels: list[Block] = []
    gaps: list[Block] = []
    findings: list[str] = []
    for dimension, aocc in views.aocc_tables(performance):
        aocc = aocc[aocc.mean().sort_values(ascending=False, kind="stable").index]
        candidates = portfolios[portfolios["dimension"] == dimension]
        gaps.append(_portfolios_block(dimension, candidates, used, measure))
        complete = aocc.dropna(axis=1)
        if complete.empty:
            duels.append(_DUELS.omitted(dimension, "no solver ran on every problem"))
            continue
        traits = views.traits(problems, dimension).loc[aocc.index]
        rankings.append(_ranking_block(dimension, aocc, complete.columns[0], traits, measure))
        duels.append(_duels_block(dimension, aocc, complete.columns[0], traits, measure))
        findings.append(" ".join(_sentences(dimension, complete, candidates, used, measure)))
    return Section("The solvers", [*rankings, *duels, *gaps], findings)


def _sentences(
    dimension: int, aocc: pd.DataFrame, portfolios: pd.DataFrame, used: list[str], measure: str
) -> Iterator[str]:
    """`aocc` has the solvers that ran on every problem, the best first."""
    sbs, vbs = aocc.iloc[:, 0], aocc.max(axis=1)
    yield (
        f"In {space(dimension)} the single best solver is {sbs.name}, with a mean "
        f"{measure} of {sbs.mean():{AOCC}}. "
        f"It is best or tied on {percent((sbs >= vbs).mean())} of the "
        f"problems, and a perfect choice among {counted(aocc.shape[1], 'solver')} would add "
        f"{(vbs - sbs).mean():{AOCC}}."
    )
    if set(used) < set(aocc.columns):
        means = aocc[used].mean()
        yield (
            f"Among the {len(used)} that the selectors choose from, {means.idxmax()} is best and "
            f"the gap is {aocc[used].max(axis=1).mean() - means.max():{AOCC}}."
        )
    if len(portfolios) > 1:
        widest = portfolios.iloc[portfolios["gap"].argmax()]
        yield (
            f"Of {len(portfolios):,} portfolios compared, {widest['portfolio']} has the widest "
            f"gap, {widest['gap']:{AOCC}}."
        )


def _share_better(aocc: pd.DataFrame, sbs: str) -> pd.Series:
    """For each solver, among the problems that it ran on."""
    return aocc.gt(aocc[sbs], axis=0).sum() / aocc.count()


def _ranking_block(
    dimension: int, aocc: pd.DataFrame, sbs: str, traits: pd.DataFrame, measure: str
) -> Table:
    is_bbob = traits["kind"] == "bbob"
    shares = {
        "best or tied on": aocc.ge(aocc.max(axis=1), axis=0).sum() / aocc.count(),
        "beats the SBS on": _share_better(aocc, sbs),
    }
    if is_bbob.any() and not is_bbob.all():
        shares["… of BBOB"] = _share_better(aocc[is_bbob], sbs)
        shares["… of the others"] = _share_better(aocc[~is_bbob], sbs)
    table = pd.DataFrame({"problems": aocc.count(), f"mean {measure}": aocc.mean(), **shares})
    return Table(
        table.rename_axis("solver").reset_index(),
        f"The solvers in {space(dimension)}, each on the problems that it ran on. "
        f"The SBS is {sbs}.",
        {"problems": ",", f"mean {measure}": AOCC, **dict.fromkeys(shares, PERCENT)},
    )


def _duels_block(
    dimension: int, aocc: pd.DataFrame, sbs: str, traits: pd.DataFrame, measure: str
) -> Block:
    if aocc.shape[1] < 2:
        return _DUELS.omitted(dimension, "only one solver ran")
    return _DUELS.plot(
        dimension,
        partial(_draw_duels, aocc, sbs, traits, measure),
        f"Each solver against the single best solver, {sbs}, with a mark for each problem. Above "
        "the diagonal the solver is the better one. Some solver beats the SBS on "
        f"{percent((aocc.max(axis=1) > aocc[sbs]).mean())} of the problems.",
    )


def _draw_duels(aocc: pd.DataFrame, sbs: str, traits: pd.DataFrame, measure: str) -> Figure:
    shares = _share_better(aocc, sbs).drop(sbs)
    figure, grid = panels.square_panels(len(shares), columns=4)
    for (name, share), panel in zip(shares.items(), grid, strict=True):
        ran = aocc[name].notna()
        panels.problem_dots(panel, aocc[sbs][ran], aocc[name][ran], traits[ran], BLUE)
        panels.diagonal(panel, aocc)
        among = "" if ran.all() else f" of {ran.sum():,}"
        panel.set_title(f"{plain(name, 22)}\nbetter on {percent(share)}{among}", fontsize=7.5)
    figure.supxlabel(f"{plain(measure)} of the single best solver, {plain(sbs)}")
    figure.supylabel(f"{plain(measure)} of the other solver")
    panels.function_key(figure, grid, traits)
    return figure


def _portfolios_block(
    dimension: int, portfolios: pd.DataFrame, used: list[str], measure: str
) -> Block:
    if portfolios.empty:
        reason = f"it needs {SMALLEST_PORTFOLIO} solvers that ran on every problem"
        return _PORTFOLIOS.omitted(dimension, reason)
    return _PORTFOLIOS.plot(
        dimension,
        partial(_draw_portfolios, portfolios, SEPARATOR.join(sorted(used)), measure),
        f"What a perfect selector would gain in {counted(len(portfolios), 'portfolio')} of "
        f"{SMALLEST_PORTFOLIO} or more solvers, grouped by each portfolio's single best solver. "
        "The higher a mark, the better its solvers complement each other.",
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
            label=f"{size} solvers",
            rasterized=len(gaps) > panels.MOST_VECTOR_DOTS,
        )
    if (is_used := (portfolios["portfolio"] == used).to_numpy()).any():
        ring: dict[str, Any] = {"markersize": 10, "fillstyle": "none", "color": VERMILION}
        panel.plot(x[is_used], gaps[is_used], "o", label="The selectors'\nportfolio", **ring)
    labels = [plain(name, 24) for name in leaders]
    panel.set_xticks(range(len(leaders)), labels, rotation=30, ha="right", rotation_mode="anchor")
    panel.set_xticks(np.arange(len(leaders) + 1) - 0.5, minor=True)
    panel.tick_params(which="minor", length=0)
    panel.grid(axis="x", which="minor")
    panel.set(
        xlabel="Single best solver of the portfolio", ylabel=f"VBS − SBS, in mean {plain(measure)}"
    )
    panel.set_ylim(0, 1.07 * gaps.max() or 1)
    figure.legend(loc="outside right upper")
    return figure
