"""The sections and figures that compare the compiled engine with the libraries."""

import textwrap
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bbselect.assessment.agreement import (
    ALLOWED_BIAS,
    ALLOWED_PUBLISHED_BIAS,
    DETUNED,
    LEAST_PUBLISHED_CORRELATION,
    ROUNDING_REGION,
    TOLERANCE,
)
from bbselect.errors import listing
from bbselect.problems.library import RELATIVE_TOLERANCE
from bbselect.reports.page import Block, Plot, Section, Table, decimal_table
from bbselect.reports.rendering import render_page
from bbselect.reports.style import BLUE, GREY, VERMILION, Figures, new_figure

_EXACT = 1e-16  # where an error of 0 is drawn
_TITLE_WIDTH = 22  # characters in a line of a panel's title
_COLUMNS = 4
_BINS = 10


def write_page(sections: list[Section], figures: Figures) -> str:
    return render_page("Does the compiled engine give the libraries' answers?", sections, figures)


def describe_functions(errors: pd.DataFrame) -> Section:
    is_rounding = errors["region"] == ROUNDING_REGION
    largest, closest = errors.loc[~is_rounding, "error"].max(), errors.loc[is_rounding, "error"]
    finding = (
        f"Function values differ from ioh's by at most {largest:.1e} (relative), "
        f"{'within' if largest <= RELATIVE_TOLERANCE else 'NOT within'} the limit of "
        f"{RELATIVE_TOLERANCE:g}. Closer than 1e-4 to the optimum, one rounding step inside ioh "
        f"can exceed that limit. There, {(closest > RELATIVE_TOLERANCE).sum()} of {len(closest)} "
        f"problems exceed it, and the largest error is {closest.max():.1e}."
    )
    caption = "The largest error on each function alone and on mixtures. The line is the limit."
    plot = Plot("function_errors", caption, partial(_draw_function_errors, errors))
    return Section("Functions", [finding, plot], [finding])


def describe_features(errors: pd.DataFrame) -> Section:
    findings = [
        f"{rows['agreeing'].sum():,} of {rows['values'].sum():,} feature values agree with the "
        f"reference ({reference}) to within {TOLERANCE:g}."
        for reference, rows in errors.groupby("reference")
    ]
    note = (
        "The compiled features follow pflacco on the old packages that it pins, which made the "
        "published features. On today's scikit-learn its LDA and QDA error rates move slightly."
    )
    differing = Table(errors[errors["agreeing"] < errors["values"]], "Features that ever differ")
    plot = Plot(
        "feature_agreement",
        "Values that agree, by feature set.",
        partial(_draw_feature_agreement, errors),
    )
    return Section(
        "Features", [*findings, note, plot, *[differing] * (len(differing.rows) > 0)], findings
    )


def describe_library_runs(
    placed: pd.DataFrame, verdicts: pd.DataFrame, uses_installed_cobyla: bool
) -> Section:
    """Compare library runs with compiled ones. `placed` has each one's quantile among those."""
    is_detuned = verdicts["algorithm"].str.endswith(DETUNED)
    findings = [_verdict(verdicts[~is_detuned], "today's libraries")]
    if is_detuned.any():
        caught = (~verdicts.loc[is_detuned, "agrees"]).sum()
        findings.append(
            f"The same test catches a detuned optimizer in {caught} of {is_detuned.sum()} cases."
        )
    if uses_installed_cobyla:
        findings.append(
            "RCobyla ran on the installed SciPy, whose COBYLA is a different method from 1.16 on. "
            "Set validation.cobyla_python to compare with the study's."
        )
    rule = (
        f"The engines agree if their mean AOCCs differ by at most {ALLOWED_BIAS} plus two "
        "standard errors."
    )
    quantiles = (
        "Where each library run falls among the compiled runs of its problem. If the engines "
        "agree, the histogram is flat."
    )
    blocks: list[Block] = [
        *findings,
        _verdict_table(verdicts, rule),
        Plot(
            "library_runs", "A dot is one library run.", partial(_draw_pairs, placed, "library run")
        ),
        Plot("library_quantiles", quantiles, partial(_draw_quantiles, placed)),
    ]
    return Section("Optimizers against today's libraries", blocks, findings)


def describe_published_runs(paired: pd.DataFrame, verdicts: pd.DataFrame) -> Section:
    title = "Optimizers against the published data"
    if paired.empty:
        return Section(title, ["Nothing was compared: no published_folder was given."])
    finding = _verdict(verdicts, "the published data")
    rule = (
        f"Agreement is a bias in mean AOCC of at most {ALLOWED_PUBLISHED_BIAS}, and a correlation "
        f"over problems of at least {LEAST_PUBLISHED_CORRELATION}. The data are of Vermetten, Ye, "
        "Bäck and Doerr (AutoML 2023), from older releases of the libraries. "
        "`library_bias` is how far today's library is from them, on the problems that it ran on."
    )
    plot = Plot(
        "published_runs", "A dot is one problem.", partial(_draw_pairs, paired, "published")
    )
    return Section(title, [finding, _verdict_table(verdicts, rule), plot], [finding])


def _verdict(verdicts: pd.DataFrame, reference: str) -> str:
    failed = [f"{r.algorithm} in {r.dimension}d" for r in verdicts.itertuples() if not r.agrees]
    return (
        f"Against {reference}, {verdicts['agrees'].sum()} of {len(verdicts)} pairs of optimizer "
        f"and dimension agree{f'; these do not: {listing(failed)}' if failed else ''}."
    )


def _verdict_table(verdicts: pd.DataFrame, caption: str) -> Table:
    rows = verdicts.assign(agrees=np.where(verdicts["agrees"], "yes", "NO"))
    return decimal_table(rows.rename(columns={"algorithm": "optimizer"}), caption)


def _draw_function_errors(errors: pd.DataFrame) -> Figure:
    figure = new_figure(2.4)
    panels = figure.subplots(1, errors["region"].nunique(), sharey=True)
    for axes, (region, rows) in zip(panels, errors.groupby("region", sort=False), strict=True):
        places, dimensions = pd.factorize(rows["dimension"])
        spread = rows.groupby("dimension").cumcount() / rows["problem"].nunique() * len(dimensions)
        axes.scatter(places + 0.6 * (spread - 0.5), rows["error"].clip(lower=_EXACT), s=4, c=BLUE)
        axes.axhline(RELATIVE_TOLERANCE, color=VERMILION)
        axes.set(title=region, yscale="log", xlabel="dimension")
        axes.set_xticks(range(len(dimensions)), dimensions)
    panels[0].set_ylabel("relative error")
    return figure


def _draw_feature_agreement(errors: pd.DataFrame) -> Figure:
    figure = new_figure(2.2)
    panels = figure.subplots(1, errors["reference"].nunique(), sharey=True, squeeze=False)[0]
    for axes, (reference, rows) in zip(panels, errors.groupby("reference"), strict=True):
        sums = rows.groupby(rows["feature"].str.split(".").str[0])[["agreeing", "values"]].sum()
        bars = axes.barh(sums.index, 100 * sums["agreeing"] / sums["values"], color=BLUE)
        axes.bar_label(bars, fmt="%.2f", padding=2)
        axes.set(title=reference, xlabel="values that agree (%)", xlim=(0, 112))
    return figure


def _panels(table: pd.DataFrame) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """Make a panel for each optimizer, and pair it with that optimizer's rows."""
    groups = table.groupby("algorithm")
    height = -(-groups.ngroups // _COLUMNS)
    titles = {name: textwrap.fill(name, _TITLE_WIDTH) for name in groups.groups}
    extra_lines = max(title.count("\n") for title in titles.values())
    figure = new_figure((1.75 + 0.14 * extra_lines) * height + 0.3)
    return figure, [
        (figure.add_subplot(height, _COLUMNS, place, title=titles[name]), rows)
        for place, (name, rows) in enumerate(groups, 1)
    ]


def _draw_pairs(paired: pd.DataFrame, reference: str) -> Figure:
    figure, panels = _panels(paired)
    for axes, runs in panels:
        axes.axline((0, 0), slope=1, color=GREY, linewidth=0.6)
        for dimension, rows in runs.groupby("dimension"):
            axes.scatter(rows["compiled"], rows["aocc"], s=3, alpha=0.6, label=f"{dimension}d")
        axes.set(xlim=(0, 1), ylim=(0, 1))
    panels[0][0].legend()
    figure.supxlabel("mean AOCC, compiled")
    figure.supylabel(f"AOCC, {reference}")
    return figure


def _draw_quantiles(placed: pd.DataFrame) -> Figure:
    figure, panels = _panels(placed)
    for axes, runs in panels:
        axes.hist(runs["quantile"], _BINS, range=(0, 1), color=BLUE)
        axes.axhline(len(runs) / _BINS, color=VERMILION)
    figure.supxlabel("quantile among the compiled runs")
    figure.supylabel("library runs")
    return figure
