"""The sections on what the gap closed does not show: luck, new functions, the sample's cost."""

import pandas as pd

from bbselect.reports.page import Section, Table
from bbselect.reports.selector_study import views
from bbselect.reports.selector_study.views import OURS, PAPERS, interval, name_of, where
from bbselect.selection.selectors import REGRESSION
from bbselect.selection.splits import FOLDS
from bbselect.selection.study.plan import SEEN_COMPONENTS, UNSEEN_COMPONENTS
from bbselect.selection.study.split import ALL, DOMINATED


def describe_luck(baselines: pd.DataFrame) -> Section:
    headings = {
        **views.HEADINGS,
        "pool": "training pool",
        "problems": "test problems",
        "sbs": "SBS",
        "sbs_aocc": "its AOCC",
        "vbs_aocc": "VBS",
        "fair_aocc": "VBS on other runs",
        "text": "luck's share of the gap",
    }
    rows = baselines.assign(text=baselines.apply(interval, axis=1, name="luck"))
    return Section(
        "How much of the VBS is luck",
        [
            "The virtual best solver picks its winner on the same runs that score it, so it "
            "profits from luck. Here it picks on the even runs and is scored on the odd ones, and "
            "the other way round. A pick from half of the runs is worse than perfect knowledge, so "
            "this overstates the share of luck.",
            Table(
                rows[["dimension", *headings]].rename(columns=headings),
                "Mean AOCC on the test problems",
                dict.fromkeys(["its AOCC", "VBS", "VBS on other runs"], ".3f"),
            ),
        ],
        [
            f"In {row.dimension}d with {row.solvers} optimizers, {row.text} of the gap of "
            f"{row.vbs_aocc - row.sbs_aocc:.3f} vanishes when the VBS is scored on other runs."
            for row in rows.dropna(subset="luck").itertuples()
        ],
    )


def assess_unseen_components(scores: pd.DataFrame) -> Section:
    title = "Held-out component functions"
    rows = where(scores, distribution=DOMINATED)
    rows = rows[rows["method"].isin([SEEN_COMPONENTS, UNSEEN_COMPONENTS])]
    if rows.empty:
        return Section(title, ["Not run: too few problems lack a whole fold of the functions."])
    rows = rows.assign(trained=rows["method"], text=rows.apply(interval, axis=1))
    largest = where(rows, method=UNSEEN_COMPONENTS).sort_values(["dimension", "size"])
    return Section(
        title,
        [
            f"The 24 BBOB functions are split into {FOLDS} folds. A selector is trained on "
            "problems that contain no function of one fold. It is tested on those in which that "
            "fold has over half of the weight. As a control, the same test problems go to a "
            "selector that has seen this fold and missed another.",
            views.by_size(
                rows.rename(columns={"trained": "tested on"}),
                ["dimension", "tested on"],
                "Gap closed by regression",
            ),
        ],
        [
            f"In {row.dimension}d, trained on {row.size:,} problems, regression closes {row.text} "
            "of the gap where it has never seen the main components. That differs by "
            f"{interval(row, 'lead')} points from a selector that has seen them."
            for row in largest.groupby("dimension").tail(1).itertuples()
        ],
    )


def charge_the_sample(scores: pd.DataFrame) -> Section:
    rows = where(scores, method="random", distribution=ALL)
    small = where(rows, selector=REGRESSION, features="black_box_small")
    rows = pd.concat([where(rows, **PAPERS), where(rows, **OURS), small])
    rows = rows[rows["size"] == rows["size"].max()].sort_values(
        ["dimension", "solvers"], kind="stable"
    )
    table = rows[["dimension", "solvers"]].assign(
        **{
            "selector": rows.apply(name_of, axis=1),
            "sample / budget": rows["sample_share"],
            "SBS": rows["sbs_aocc"],
            "free": rows["selector_aocc"],
            "charged": rows["charged_aocc"],
            "gap closed, charged": rows.apply(interval, axis=1, name="charged").where(
                rows["sample_share"] < 1, "no budget is left"
            ),
        }
    )
    return Section(
        "With the sample charged to the budget",
        [
            "Elsewhere on this page, as in the paper, features are free. Here their sample is "
            "charged to the budget: the chosen optimizer starts after it, while the SBS needs no "
            "sample. The result is a lower bound, because the evaluations that a run loses are "
            "valued at its final precision, and the sample's own points earn nothing. A sample "
            "that takes the whole budget therefore scores 0.",
            Table(
                table.rename(columns=views.HEADINGS),
                f"Mean AOCC, trained on {rows['size'].max():,} problems",
                {"sample / budget": ".1%", **dict.fromkeys(["SBS", "free", "charged"], ".3f")},
            ),
        ],
        [
            f"In {row.dimension}d with {row.solvers} optimizers, regression on 50d points closes "
            f"{interval(row)} of the gap if the sample is free, and at least "
            f"{interval(row, 'charged')} if it is charged."
            for row in where(rows, features="black_box_small").itertuples()
        ],
    )
