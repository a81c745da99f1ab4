"""The section on what each option of a grid does to performance."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bbselect.reports.page import Block, Plot, Section, Table
from bbselect.reports.study import views
from bbselect.reports.style import BLUE, GREY, new_figure, safe_label
from bbselect.reports.wording import AOCC_FORMAT, joined, span_cell

_MOST_ROWS = 50  # of a figure
_MOST_FINDINGS = 3  # for a family and dimension
_METHOD = (
    "An effect is the change in mean {} when one option takes this value in place of its reference "
    "value, on average over the other options. It comes from a least-squares fit to the means of "
    "all settings. Its 95% interval is wide if there are few settings, or if options interact."
)


def describe_modules(effects: pd.DataFrame, performance: pd.DataFrame) -> Section:
    measure = views.measure(performance)
    blocks: list[Block] = []
    findings = []
    for (dimension, family), rows in effects.groupby(["dimension", "family"]):
        changes = rows[rows["value"] != rows["reference"]].dropna(subset="effect")
        settings = rows.groupby("option")["settings"].sum().max()
        subject = f"{settings:,} settings of {family} in {dimension}d"
        if len(changes) > 1:
            blocks.append(_plot(f"modules_{family}_{dimension}d", subject, changes, measure))
        blocks.append(_table(subject, rows, measure, folded=len(changes) > 1))
        if changes["effect_low"].notna().any():
            findings.append(_finding(subject, changes, measure))
    if blocks:
        blocks.insert(0, _METHOD.format(measure))
    return Section("The effects of modules", blocks, findings)


def _is_clear(changes: pd.DataFrame) -> pd.Series:
    return (changes["effect_low"] > 0) | (changes["effect_high"] < 0)


def _largest(changes: pd.DataFrame, count: int) -> pd.DataFrame:
    return changes.loc[changes["effect"].abs().nlargest(count).index]


def _finding(subject: str, changes: pd.DataFrame, measure: str) -> str:
    clear = _largest(changes[_is_clear(changes)], _MOST_FINDINGS)
    if clear.empty:
        return f"Among {subject}, no option has an effect whose interval excludes 0."
    clauses = (
        f"{row.option} {row.value} in place of {row.reference} ({row.effect:+.3f})"
        for row in clear.itertuples()
    )
    return f"Among {subject}, the mean {measure} changes most with {joined(clauses)}."


def _table(subject: str, rows: pd.DataFrame, measure: str, folded: bool) -> Table:
    is_reference = rows["value"] == rows["reference"]
    number = f"{{:{AOCC_FORMAT}}}".format
    intervals = rows.apply(lambda it: span_cell(it.effect_low, it.effect_high, number), axis=1)
    table = rows[["option", "value", "settings"]].assign(
        **{
            f"their mean {measure}": rows["aocc"],
            "effect": rows["effect"],
            "95% interval": intervals.mask(is_reference, "the reference"),
        }
    )
    caption = f"Every value among {subject}"
    if rows["effect"].isna().any():
        caption += ". An effect is undefined if its value only occurs together with certain others"
    formats = {"settings": ",", f"their mean {measure}": AOCC_FORMAT, "effect": AOCC_FORMAT}
    return Table(table, caption, formats, folded)


def _plot(name: str, subject: str, changes: pd.DataFrame, measure: str) -> Plot:
    caption = f"The effects among {subject}. A dot is filled if its interval excludes 0."
    if len(changes) > _MOST_ROWS:
        caption += f" Only the {_MOST_ROWS} largest of {len(changes):,} fit."
    drawn = _largest(changes, _MOST_ROWS).sort_values("effect")
    return Plot(name, caption, partial(_draw, drawn, measure))


def _draw(changes: pd.DataFrame, measure: str) -> Figure:
    figure = new_figure(0.7 + 0.145 * len(changes))
    panel, y = figure.subplots(), np.arange(len(changes))
    panel.hlines(y, changes["effect_low"], changes["effect_high"], color=BLUE, linewidth=0.8)
    faces = np.where(_is_clear(changes), BLUE, "white")
    panel.scatter(changes["effect"], y, 16, faces, edgecolors=BLUE, linewidths=0.8, zorder=3)
    labels = [
        safe_label(f"{row.option}: {row.reference} → {row.value}", 56)
        for row in changes.itertuples()
    ]
    panel.set_yticks(y, labels)
    panel.axvline(0, color=GREY, linewidth=0.6)
    panel.grid()
    panel.set(xlabel=f"Change in mean {safe_label(measure)}", ylim=(-0.7, len(changes) - 0.3))
    return figure
