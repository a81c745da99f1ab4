"""The sections on which training data are worth their cost."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from bbselect.reports.page import Plot, Section, Table
from bbselect.reports.selector_study import views
from bbselect.reports.selector_study.views import OURS, interval, where
from bbselect.reports.style import new_figure
from bbselect.reports.wording import joined
from bbselect.selection.instance_methods import METHODS
from bbselect.selection.study.plan import DISJOINT, NEWCOMER
from bbselect.selection.study.split import ALL, DISTRIBUTIONS
from bbselect.selection.study.trials import ESTABLISHED_PROBLEMS, MATCHED_SAMPLE


def compare_instance_methods(scores: pd.DataFrame) -> Section:
    rows = where(scores, **OURS, solvers=scores["solvers"].min()).dropna(subset="closed")
    rows = rows[rows["method"].isin(METHODS) & rows["distribution"].isin(DISTRIBUTIONS)]
    if rows.empty:
        return Section("Which instances to train on")
    rows = rows.assign(**{"tested on": rows["distribution"].map(DISTRIBUTIONS)})
    rows = rows.sort_values("dimension", kind="stable")
    winners = rows.loc[rows.groupby(["dimension", "distribution", "size"])["closed"].idxmax()]
    table = winners[["dimension", "tested on", "problems", "size", "method"]].assign(
        **{
            "gap closed": winners.apply(interval, axis=1),
            "lead over random, in points": winners.apply(interval, axis=1, name="lead").where(
                winners["method"] != "random"
            ),
        }
    )
    return Section(
        "Which instances to train on",
        [
            "Each method chooses from the same pool for the regression selector. `matched` is "
            f"shown the features of up to {MATCHED_SAMPLE} pool problems of the kind that it is "
            "tested on. The cost counts every run at its full budget and every feature "
            "sample. Methods that read features pay for those of the whole pool, and "
            "`performance` pays for the whole pool's runs, whatever the size.",
            Plot(
                "learning_curves",
                "Learning curves. The marks on a line are training sets of "
                f"{joined(map(str, sorted(set(rows['size']))))} problems. "
                "The axes are cut off at −100%.",
                partial(_draw, rows),
            ),
            "The best method is picked on the test problems themselves, so its lead is "
            "overstated. Where the lead's interval includes zero, random sets do as well.",
            Table(table, "The best method by size and test distribution", missing="–"),
            views.by_size(
                rows.assign(text=rows.apply(interval, axis=1)),
                ["dimension", "tested on", "method"],
                "Gap closed by every method",
                folded=True,
            ),
        ],
        list(_winner_findings(winners)),
    )


def assess_incomplete_data(scores: pd.DataFrame) -> Section:
    rows = where(scores, **OURS, distribution=ALL)
    kinds = {
        "random": "every optimizer on the same problems",
        DISJOINT: "each optimizer on problems of its own",
        NEWCOMER: "only the new optimizers lack problems",
    }
    sizes = rows.loc[rows["method"].isin([DISJOINT, NEWCOMER]), "size"]
    rows = rows[rows["method"].isin(kinds) & rows["size"].isin(sizes)]
    if rows.empty:
        return Section("Incomplete training data")
    rows = rows.assign(runs=rows["method"].map(kinds), text=rows.apply(interval, axis=1))
    rows = rows.sort_values(["dimension", "solvers"], kind="stable")
    largest = rows[rows["method"] != "random"].sort_values(["dimension", "size"], kind="stable")
    return Section(
        "Incomplete training data",
        [
            "The size is the number of problems that an optimizer has run on. The new optimizers "
            "are those outside modeling.portfolio. The others have results on up to "
            f"{ESTABLISHED_PROBLEMS:,} problems.",
            views.by_size(rows, ["dimension", "solvers", "runs"], "Gap closed by regression"),
        ],
        [
            f"In {row.dimension}d with {row.solvers} optimizers and {row.size:,} problems for "
            f"each ({row.runs}), regression closes {row.text} of the gap. Complete data of that "
            f"size give {row.closed - row.lead:z.0%}."
            for row in largest.groupby(["dimension", "method"]).tail(1).itertuples()
        ],
    )


def _winner_findings(winners: pd.DataFrame) -> Iterator[str]:
    for (dimension, tested_on), group in winners.groupby(["dimension", "tested on"], sort=False):
        clear = [
            f"{row.method} at {row.size:,} problems, by {interval(row, 'lead')} points"
            for row in group[group["lead_low"] > 0].itertuples()
        ]
        if not clear:
            verdict = "at no size is the best method clearly ahead of random sets"
        else:
            rest = "; at the other sizes the lead is within noise" * (len(clear) < len(group))
            verdict = f"the best method beats random sets: {'; '.join(clear)}{rest}"
        yield f"In {dimension}d on {tested_on}, {verdict}."


def _draw(rows: pd.DataFrame) -> Figure:
    dimensions, distributions = list(rows["dimension"].unique()), list(rows["tested on"].unique())
    figure = new_figure(0.7 + 1.7 * len(distributions))
    grid = figure.subplots(len(distributions), len(dimensions), sharex="col", squeeze=False)
    for (dimension, tested_on), group in rows.groupby(["dimension", "tested on"]):
        panel = grid[distributions.index(tested_on), dimensions.index(dimension)]
        panel.set_title(f"{dimension}d, {tested_on} ({group['problems'].iloc[0]:,})")
        for method, curve in group.groupby("method", sort=False):
            views.draw_curve(panel, curve, "evaluations", method, list(METHODS).index(method))
    views.finish_curves(figure, "Evaluations spent on training data", len(METHODS))
    return figure
