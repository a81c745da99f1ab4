"""The section on the portfolio found for each size, and on what its members contribute."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from bbselect.reports.page import Block, Composite, Plot, Section, Table
from bbselect.reports.study import views
from bbselect.reports.study.shortlist import Shortlist
from bbselect.reports.study.standings import Standings
from bbselect.reports.style import BLUE, GREY, ORANGE, new_figure, safe_label
from bbselect.reports.wording import (
    AOCC_FORMAT,
    PERCENT_FORMAT,
    dimension_name,
    dimension_suffix,
    joined,
    span_cell,
)
from bbselect.selection.complementarity import SEPARATOR
from bbselect.selection.portfolios.tables import EVERY_OPTIMIZER, USUAL_SIZE

_GAIN = "z.4f"
_METHOD = (
    "A portfolio is good if, on each problem, one of its members is. But the best of many "
    "optimizers on a problem is often only the luckiest. So the portfolios, and the member to use "
    "on each problem, are chosen on the even-numbered runs, and the held-out score comes from the "
    "odd-numbered ones. A perfect selector can expect at least the held-out score, and at most "
    "the VBS, which includes luck. Other portfolios of the same size may be about as good, and "
    "the selectors' portfolio is chosen separately."
)
_ON_ERT = (
    "An ERT from fewer runs more often lacks a success, and takes the penalty. So in this section "
    "the VBS comes from the odd-numbered runs too. Its scores can be compared with each other, but "
    "not with those of the other sections."
)
_NOTHING_HELD_OUT = (
    "A portfolio is good if, on each problem, one of its members is. These results have no "
    "repeated runs to hold out, so the portfolios are scored on the results that they were chosen "
    "on. If the optimizers are random, part of each gain is luck."
)


def describe_portfolios(
    portfolios: pd.DataFrame, members: pd.DataFrame, performance: pd.DataFrame, shortlist: Shortlist
) -> Section:
    measure = views.measure(performance)
    is_vbs_held_out = "ert" in performance and portfolios["held_out"].any()
    vbs = "VBS on the held-out runs" if is_vbs_held_out else "VBS"
    blocks: list[Block] = []
    findings = []
    for dimension, rows in portfolios.groupby("dimension"):
        if len(rows) < 3:  # two optimizers leave nothing to search
            continue
        of_dimension = members[members["dimension"] == dimension]
        size = min(USUAL_SIZE, len(rows) - 1)
        featured = of_dimension[of_dimension["size"] == size]
        blocks += [
            _plot(dimension, rows, measure),
            _members_table(dimension, featured, shortlist, measure, rows["held_out"].all()),
            _sizes_table(dimension, rows, shortlist.renamed(of_dimension), measure),
        ]
        named = shortlist.renamed(of_dimension)
        findings.append(_finding(dimension, rows, named, size, measure, vbs))
    if blocks and is_vbs_held_out:
        blocks.insert(0, _ON_ERT)
    if blocks:
        blocks.insert(0, _METHOD if portfolios["held_out"].any() else _NOTHING_HELD_OUT)
    return Section("Portfolios of each size", blocks, findings)


def held_out_gains(
    portfolios: pd.DataFrame, standings: Mapping[int, Standings], shortlist: Shortlist
) -> dict[int, pd.Series]:
    """Return each dimension's row of all optimizers, if it is the gap without its luck.

    For that it must have runs held out, and count from the same SBS among the same optimizers.
    """
    gains = {}
    for dimension, rows in portfolios[portfolios["held_out"].astype(bool)].groupby("dimension"):
        alone, everyone, it = rows.iloc[0], rows.iloc[-1], standings.get(dimension)
        found = shortlist.name(alone["portfolio"]), everyone["size"]
        if it and found == (it.sbs, it.scores.shape[1]):
            gains[dimension] = everyone
    return gains


def _finding(
    dimension: int, rows: pd.DataFrame, members: pd.DataFrame, size: int, measure: str, vbs: str
) -> str:
    by_size = rows.set_index("size")
    found, alone = by_size.loc[size], by_size.loc[1]
    names = members.groupby("size")["algorithm"].agg(joined)
    text = (
        f"In {dimension_name(dimension)} the search for a portfolio of {size} among "
        f"{rows['size'].max():,} optimizers finds {names[size]}. In mean {measure}, its {vbs} is "
        f"{found['vbs_aocc'] - alone['vbs_aocc']:{AOCC_FORMAT}} above {names[1]}, which it "
        "finds for a portfolio of one."
    )
    if not found["held_out"]:
        return text
    return f"{text} {_held_out_gain(found)}"


def _held_out_gain(found: pd.Series) -> str:
    opening = "When each problem's member is chosen beforehand, the portfolio"
    if found["gain_low"] == found["gain_high"] == 0:
        return f"{opening} scores the same as that one optimizer on every problem's held-out runs."
    text = (
        f"{opening} gains {found['gain']:{AOCC_FORMAT}} on held-out runs ({_interval(found, 3)})."
    )
    if found["gain_low"] <= 0 <= found["gain_high"]:
        return f"{text} The interval includes 0, so the runs do not show that it is better."
    return text


def _interval(row: pd.Series, decimals: int = 4) -> Composite | str:
    write = f"{{:z.{decimals}f}}".format
    return span_cell(row["gain_low"], row["gain_high"], write) or "no interval"


def _members_table(
    dimension: int, members: pd.DataFrame, shortlist: Shortlist, measure: str, is_held_out: bool
) -> Table:
    names, runs = members["algorithm"], ", on the held-out runs" if is_held_out else ""
    columns = {
        "optimizer": names.map(shortlist.name),
        f"{measure} alone": members["aocc"],
        "used on": members["share"],
        "loss without it": members["marginal"],
        "Shapley value": members["shapley"],
    }
    if names.isin(list(shortlist.short_names)).any():
        columns["full name"] = names
    return Table(
        pd.DataFrame(columns),
        f"The members of the portfolio of {len(members)}{dimension_suffix(dimension)}{runs}. "
        "The loss without a member is how far the portfolio's score falls if the next choice takes "
        "its problems. The Shapley values share out the portfolio's whole score, counted on each "
        "problem from 0, or from the worst optimizer's score if that is lower.",
        {f"{measure} alone": AOCC_FORMAT, "used on": PERCENT_FORMAT}
        | dict.fromkeys(["loss without it", "Shapley value"], _GAIN),
    )


def _sizes_table(dimension: int, rows: pd.DataFrame, members: pd.DataFrame, measure: str) -> Table:
    names = members.groupby("size")["algorithm"].agg(SEPARATOR.join)
    columns = {"size": rows["size"], "VBS": rows["vbs_aocc"]}
    if rows["held_out"].all():
        columns["held out"] = rows["aocc"]
    columns["gain"] = rows["gain"]
    columns["95% interval"] = rows.apply(_interval, axis=1)
    columns["members"] = rows["size"].map(names).fillna(EVERY_OPTIMIZER)
    return Table(
        pd.DataFrame(columns),
        f"The portfolio found for each size{dimension_suffix(dimension)}, with its mean {measure} "
        "and its gain over that of one",
        {"size": ",", "VBS": _GAIN, "held out": _GAIN, "gain": _GAIN},
        folded=True,
    )


def _plot(dimension: int, rows: pd.DataFrame, measure: str) -> Plot:
    caption = (
        "What the portfolio found for each size gains over that of one"
        f"{dimension_suffix(dimension)}. The bars are 95% intervals over the problems."
    )
    if rows["held_out"].all():
        caption += " The wider the two curves part, the more of the usual gap may be luck."
    return Plot(
        f"portfolio_sizes{views.name_suffix(dimension)}", caption, partial(_draw, rows, measure)
    )


def _draw(rows: pd.DataFrame, measure: str) -> Figure:
    figure = new_figure(2.8)
    panel = figure.subplots()
    rows = rows.reset_index(drop=True)
    is_all = rows["portfolio"] == EVERY_OPTIMIZER
    is_held_out = rows["held_out"].all()
    vbs = rows["vbs_aocc"] - rows["vbs_aocc"].iloc[0]
    handles: list[Any]
    for part in (~is_all, is_all):  # the last portfolio is far larger, so no line leads to it
        x, gains = rows.index[part] + is_all[part] / 2, rows["gain"][part]
        errors = (rows["gain_high"][part] - gains).fillna(0)
        handles = [panel.errorbar(x, gains, errors, fmt="o-", color=BLUE, ms=4, elinewidth=0.8)]
        if is_held_out:
            handles += panel.plot(x, vbs[part], "s--", color=ORANGE, ms=4)
    labels = ["on held-out runs", "VBS, with its luck"] if is_held_out else ["VBS"]
    figure.legend(handles, labels, loc="outside upper center", ncols=2)
    ticks = rows["size"].map("{:,}".format)
    panel.set_xticks(rows.index + is_all / 2, ticks.mask(is_all, "all " + ticks))
    panel.axhline(0, color=GREY, linewidth=0.6)
    panel.grid(axis="y")
    panel.set(xlabel="Optimizers in the portfolio", ylabel=f"Gain in mean {safe_label(measure)}")
    return figure
