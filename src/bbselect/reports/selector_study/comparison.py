"""The sections that compare selectors on the same random training sets."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from bbselect.reports.page import Plot, Section, Table
from bbselect.reports.selector_study import views
from bbselect.reports.selector_study.views import OURS, PAPERS, interval, name_of, where
from bbselect.reports.style import new_figure
from bbselect.selection.peers import PEERS
from bbselect.selection.study.split import ALL


def compare_selectors(scores: pd.DataFrame) -> Section:
    rows = where(scores, method="random", distribution=ALL)
    rows = rows[~rows["selector"].isin(PEERS)].sort_values(["dimension", "solvers"], kind="stable")
    rows = rows.assign(selector_name=rows.apply(name_of, axis=1), text=rows.apply(interval, axis=1))
    return Section(
        "Selectors",
        [
            "At each size, all selectors learn from the same random training sets. Our selector, "
            "regression on black-box features, was chosen before any test problem was scored. Its "
            "features come from the paper's sample, and cost no further evaluation.",
            Plot(
                "selectors",
                "Gap closed on the test problems. The axes are cut off at −100%.",
                partial(_draw, rows),
            ),
            views.by_size(
                rows.drop(columns="selector").rename(columns={"selector_name": "selector"}),
                ["dimension", "solvers", "selector"],
                "Gap closed on the test problems",
            ),
        ],
        list(_findings(rows)),
    )


def compare_with_peers(scores: pd.DataFrame) -> Section:
    title = "Against the asf package"
    rows = where(scores, distribution=ALL)
    rows = rows[rows["selector"].isin(PEERS)]
    if rows.empty:
        return Section(
            title, ["This was not run. It needs `pip install asf` and selector_study.peer_sizes."]
        )
    table = rows[["dimension", "size", "repetitions"]].assign(
        peer=rows.apply(name_of, axis=1),
        closed=rows.apply(interval, axis=1),
        lead=rows.apply(interval, axis=1, name="lead", sign=-1),
    )
    findings = []
    for (dimension, features), group in rows.groupby(["dimension", "features"], sort=False):
        best = group.sort_values("closed").groupby("size").tail(1).sort_values("size")
        leads = (
            f"{interval(row, 'lead', -1)} points with {row.size:,} problems ({row.selector})"
            for row in best.itertuples()
        )
        given = "the paper's features" if features == "ela" else "our black-box features"
        findings.append(
            f"In {dimension}d, regression's lead over the best asf selector on {given} is "
            f"{' and '.join(leads)}."
        )
    return Section(
        title,
        [
            "These are three of asf's selectors with its default random forests, on the paper's "
            "features and on ours. The lead says how many percentage points more of the gap our "
            "regression closes from the same training sets.",
            Table(
                table.rename(columns={"closed": "gap closed", "lead": "our lead, in points"}),
                "Gap closed by asf's selectors",
            ),
        ],
        findings,
    )


def _pairs(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of our selector, each with the gap that the paper's classifier closes."""
    key = ["dimension", "solvers", "size"]
    papers = where(rows, **PAPERS).set_index(key)["closed"].rename("papers")
    return where(rows, **OURS).join(papers, on=key)


def _findings(rows: pd.DataFrame) -> Iterator[str]:
    for (dimension, solvers), group in _pairs(rows).groupby(["dimension", "solvers"]):
        if group["closed"].isna().all():
            yield f"In {dimension}d with {solvers} optimizers there is no gap to close."
            continue
        steps = (
            f"{interval(row)} against {row.papers:z.0%} from {row.size:,} problems"
            for row in group.itertuples()
        )
        yield (
            f"In {dimension}d with {solvers} optimizers, regression closes this share of the gap, "
            f"compared with the paper's classifier: {'; '.join(steps)}."
        )


def _draw(rows: pd.DataFrame) -> Figure:
    dimensions, portfolios = rows["dimension"].unique(), rows["solvers"].unique()
    figure = new_figure(0.9 + 2.1 * len(dimensions))
    grid = figure.subplots(len(dimensions), len(portfolios), sharex=True, squeeze=False)
    styles, sizes = list(rows["selector_name"].unique()), sorted(set(rows["size"]))
    groups = rows.groupby(["dimension", "solvers"])
    for panel, ((dimension, solvers), group) in zip(grid.flat, groups, strict=False):
        panel.set_title(f"{dimension}d, {solvers} optimizers")
        for name, curve in group.groupby("selector_name", sort=False):
            views.draw_curve(panel, curve, "size", name, styles.index(name))
    views.finish_curves(figure, "Training problems", legend_columns=2)
    for panel in grid.flat:
        panel.set_xticks(sizes, [f"{size:,}" for size in sizes])
        panel.minorticks_off()
    return figure
