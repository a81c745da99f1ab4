"""The section on which features a selector relies on, and why it chose as it did."""

from dataclasses import fields
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from bbselect.problems.table import KEY
from bbselect.reports.page import Block, Heading, Plot, Section, Table
from bbselect.reports.style import BLUE, new_figure, safe_label
from bbselect.reports.wording import PERCENT_FORMAT, dimension_name, display_name, percent
from bbselect.selection.explanation import Explanation

_FEATURES_DRAWN = 15
_FEATURES_LISTED = 8
_READING = (
    "A feature's importance is its share of the changes in the selector's preferences when one "
    "feature at a time is shuffled among the problems. Features that carry the same information "
    "share their importance. All of this describes the selector, and does not show what causes "
    "an optimizer to do well."
)


def describe_reasons(importances: pd.DataFrame, explanations: pd.DataFrame) -> Section:
    blocks: list[Block] = [_READING]
    findings = []
    for dimension, rows in importances.groupby("dimension"):
        first = rows.iloc[0]
        selector = (
            f"the selector in {dimension_name(dimension)} that was trained on "
            f"{first['size']:,} problems ({display_name(first['method'])}, "
            f"repetition {first['repetition']})"
        )
        if not first["importance"]:
            blocks.append(f"No feature has an effect on {selector}.")
            continue
        drawing = partial(_draw, rows.head(_FEATURES_DRAWN))
        caption = f"The most important of the {len(rows)} features of {selector}."
        blocks += [Plot(f"importances_{dimension}d", caption, drawing), _every_feature(rows)]
        findings.append(
            f"In {dimension_name(dimension)} the explained selector relies most on "
            f"{first['feature']}, which has {percent(first['importance'])} of the importance."
        )
    if not explanations.empty:
        for (dimension, problem), rows in explanations.groupby(KEY, sort=False):
            blocks += [Heading(f"{problem} in {dimension_name(dimension)}"), *_one_choice(rows)]
    return Section("Why the selector chooses as it does", blocks, findings)


def _every_feature(rows: pd.DataFrame) -> Table:
    table = rows[["feature", "importance", "choices_changed"]]
    table = table.rename(columns={"choices_changed": "choices changed"})
    return Table(
        table,
        "Every feature, and the share of the choices that change when it is shuffled",
        dict.fromkeys(table.columns[1:], PERCENT_FORMAT),
        folded=True,
    )


def _one_choice(rows: pd.DataFrame) -> list[Block]:
    first = rows.iloc[0].replace({np.nan: None})
    facts = {field.name: first.get(field.name) for field in fields(Explanation)}
    why = Explanation(**facts | {"contributions": rows})
    summary = why.summary + " It was trained on this problem." * bool(first["is_trained_on"])
    if why.runner_up is None:
        return [summary]
    table = rows[["feature", "value", "usual_value", "contribution"]].head(_FEATURES_LISTED)
    if len(rest := rows.iloc[_FEATURES_LISTED:]):
        total = {"feature": f"{len(rest)} more", "contribution": rest["contribution"].sum()}
        table = pd.concat([table, pd.DataFrame([total])])
    caption = (
        "How the features make up the difference between those two leads, as Shapley values. "
        f"A positive contribution speaks for {why.chosen}, and a negative one for {why.runner_up}."
    )
    table = table.rename(columns={"usual_value": "median in training"})
    return [summary, Table(table, caption, {"contribution": "+z.3f"}, missing="")]


def _draw(rows: pd.DataFrame) -> Figure:
    figure = new_figure(0.7 + 0.17 * len(rows))
    panel = figure.subplots()
    panel.barh(range(len(rows)), rows["importance"], color=BLUE)
    panel.set_yticks(range(len(rows)), [safe_label(name) for name in rows["feature"]])
    panel.set(xlabel="Importance", ylim=(len(rows) - 0.5, -0.5))
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    panel.grid(axis="x")
    return figure
