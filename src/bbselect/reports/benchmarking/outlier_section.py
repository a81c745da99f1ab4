"""The section on outliers: how much each optimizer suffers, and which one to choose."""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from bbselect.assessment.comparison import ALL_FUNCTIONS
from bbselect.assessment.function_groups import group_of
from bbselect.assessment.runtimes import Trials, ecdf_table
from bbselect.reports.benchmarking.outlier_plots import (
    degradation_figure,
    ecdf_by_level_figure,
    wins_figure,
)
from bbselect.reports.page import Block, Heading, Plot, Section, Table, show

_TITLE = "Outliers"
_MODEL = (
    "The outlier level is the share of all points at which the optimizer sees a wrong value. The "
    "error is π/2 times the absolute value of a Cauchy random number, and is the same each time "
    "that the point is evaluated. Progress is measured on the true values."
)
_DEGRADATION = "Mean AOCC over all functions and runs, by the share of points that are outliers."
_WINS = "The share of functions on which each optimizer has the best mean AOCC. Ties are split."
_ECDF = "Runtime distribution of each optimizer over all functions, at each level ({}d)."
_CHOICE = (
    "The best optimizer at each level. “Loss” is the AOCC that is lost by keeping, for each "
    "function, the optimizer that is best at the lowest level. Where optimizers are nearly equal, "
    "the best one also changes by chance."
)


def outlier_sections(runs: pd.DataFrame) -> list[Section]:
    """Compare the outlier levels on each suite. With several suites, the titles name them."""
    suites = runs.dropna(subset="outlier_level").groupby("suite")
    return [outlier_section(rows, suite if suites.ngroups > 1 else "") for suite, rows in suites]


def outlier_section(runs: pd.DataFrame, suite: str = "") -> Section:
    """Compare the outlier levels on one suite. The section is empty unless there are several."""
    title, name = (f"{suite}: {_TITLE}", f"{suite}_outliers") if suite else (_TITLE, "outliers")
    if runs["outlier_level"].nunique() < 2:
        return Section(title)
    means, wins, findings = {}, {}, []
    details: list[Block] = []
    for d, rows in runs.groupby("dimension"):
        aocc = rows.pivot_table("aocc", ["outlier_level", "function"], "algorithm")
        mean = means[f"{d}d"] = aocc.groupby("outlier_level").mean()
        is_best = aocc.eq(aocc.max(axis=1), axis=0)
        wins[f"{d}d"] = is_best.div(is_best.sum(axis=1), axis=0).groupby("outlier_level").mean()
        choices = best_choices(aocc)
        details += [
            Heading(f"{d}d"),
            _aocc_table(mean),
            Table(choices, _CHOICE, dict.fromkeys(["its AOCC", "VBS", "loss"], ".3f")),
            Table(
                _best_by_group(aocc, rows["suite"].iloc[0]), "The best optimizer by function group"
            ),
            Plot(f"{name}_ecdf_{d}d", _ECDF.format(d), partial(_draw_ecdfs, rows, d)),
        ]
        findings += [f"In {d}d, {_degradation(mean)}", f"In {d}d, {_change(choices, aocc)}"]
    overview: list[Block] = [
        _MODEL,
        Plot(f"{name}_aocc", _DEGRADATION, partial(degradation_figure, means)),
        Plot(f"{name}_wins", _WINS, partial(wins_figure, wins)),
    ]
    return Section(title, overview + details, findings)


def best_choices(aocc: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each level. `aocc` has the means by (level, function) and optimizer."""
    first_choice = aocc.loc[aocc.index[0][0]].idxmax(axis=1)
    rows = []
    for level in aocc.index.unique(0):
        table = aocc.loc[level]
        kept = table.stack().loc[list(first_choice.items())].to_numpy()
        loss = table.max(axis=1) - kept
        rows.append(
            {
                "level": level,
                "best overall": table.mean().idxmax(),
                "its AOCC": table.mean().max(),
                "VBS": table.max(axis=1).mean(),
                "functions with a new best": int((loss > 0).sum()),
                "loss": loss.mean(),
            }
        )
    return pd.DataFrame(rows)


def _share_kept(mean: pd.DataFrame) -> pd.Series:
    return mean.iloc[-1] / mean.iloc[0].where(mean.iloc[0] > 0)


def _aocc_table(mean: pd.DataFrame) -> Table:
    table = mean.rename("{:g}".format).T
    formats = dict.fromkeys(table, ".3f") | {"kept": ".0%"}
    table = table.assign(kept=_share_kept(mean)).sort_values(table.columns[0], ascending=False)
    caption = "Mean AOCC by outlier level, and the share that is kept at the highest level"
    return Table(table.reset_index(names="optimizer"), caption, formats)


def _best_by_group(aocc: pd.DataFrame, suite: str) -> pd.DataFrame:
    groups = aocc.index.get_level_values("function").map(
        lambda function: group_of(suite, function) or ALL_FUNCTIONS
    )
    best = aocc.groupby(["outlier_level", groups]).mean().idxmax(axis=1).unstack()
    return best[groups.unique()].rename_axis("level").reset_index()


def _draw_ecdfs(runs: pd.DataFrame, dimension: int) -> Figure:
    curves = {
        name: {
            f"level {level:g}": ecdf_table(Trials.of(part, pool="function"), dimension)
            for level, part in rows.groupby("outlier_level")
        }
        for name, rows in runs.groupby("algorithm")
    }
    return ecdf_by_level_figure(curves)


def _degradation(mean: pd.DataFrame) -> str:
    kept = _share_kept(mean).sort_values(ascending=False)
    shares = ", ".join(f"{name} {show(share, '.0%')}" for name, share in kept.items())
    return f"the share of AOCC kept from level {mean.index[0]:g} to {mean.index[-1]:g} is {shares}."


def _change(choices: pd.DataFrame, aocc: pd.DataFrame) -> str:
    best, last = choices["best overall"], choices.iloc[-1]
    turns = choices[best != best.shift()]
    leaders = ", then ".join(
        f"{name} from level {level:g}"
        for name, level in zip(turns["best overall"], turns["level"], strict=True)
    )
    return (
        f"the best overall is {leaders if len(turns) > 1 else f'{best[0]} at every level'}. "
        f"At level {last['level']:g}, {last['functions with a new best']} of "
        f"{len(aocc.index.unique('function'))} functions have a new best optimizer."
    )
