"""The sections on runtimes: one for each suite and dimension, and one on scaling."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from bbselect.assessment.comparison import (
    ALL_FUNCTIONS,
    SIGNIFICANCE_LEVEL,
    Comparison,
    erts_by_dimension,
)
from bbselect.errors import listing
from bbselect.reports.page import Block, Plot, Section, Table
from bbselect.reports.runtime_plots import (
    convergence_figure,
    ecdf_figure,
    ert_figure,
    scaling_figure,
)
from bbselect.reports.wording import runtime

_PANELS_PER_FIGURE = 32
_GROUP_ECDF = (
    "Runtime distribution over 51 targets, by function group. A cross marks the longest run. To "
    "its right, restarts are simulated. A curve stays below 1 by the share of targets that no run "
    "reached."
)
_FUNCTION_ECDF = "Runtime distribution over 51 targets, for each function."
_CONVERGENCE = (
    "Convergence: the median run, in a band from the 10% run to the 90% run. Precisions are "
    "rounded up to the next target, and a line along the top has reached none."
)
_ERT = "Expected runtime by target. Targets that no run reached are in the grey band."
_TABLE = (
    "ERT in evaluations, with the successful runs in brackets. A star marks an optimizer that "
    f"beats every other in a rank-sum test at p < {SIGNIFICANCE_LEVEL}, corrected for the "
    "number of functions"
)


def runtime_sections(
    runs: pd.DataFrame, targets: list[float], scaling_target: float
) -> Iterator[Section]:
    """Compare the loaded runs, and our own runs at the lowest outlier level."""
    lowest = runs["outlier_level"].min()
    for suite, rows in runs[~(runs["outlier_level"] > lowest)].groupby("suite"):
        comparisons = [Comparison(part, suite) for _, part in rows.groupby("dimension")]
        for comparison in comparisons:
            levels = rows.loc[rows["dimension"] == comparison.dimension, "outlier_level"]
            title = f"{suite} in {comparison.dimension}d{_level_note(levels)}"
            yield _dimension_section(title, suite, comparison, targets)
        if len(drawn := [comparison for comparison in comparisons if comparison.trials]) > 1:
            yield _scaling_section(suite, drawn, scaling_target)


def _level_note(levels: pd.Series) -> str:
    """Name the outlier level in a title, unless it is 0. Loaded runs have no level."""
    if not (levels > 0).any():
        return ""
    return f", {'our runs ' if levels.hasnans else ''}at outlier level {levels.max():g}"


def _dimension_section(
    title: str, suite: str, comparison: Comparison, targets: list[float]
) -> Section:
    blocks: list[Block] = []
    if comparison.left_out:
        blocks.append(
            f"Not every optimizer ran on these functions, so they are left out: "
            f"{listing(comparison.left_out)}."
        )
    if not comparison.trials:
        return Section(title, blocks)
    d = comparison.dimension
    overall, results = _overall(comparison), comparison.at_targets(targets)
    views: list[tuple[str, str, Callable[..., Figure], Mapping[str, Any]]] = [
        ("ecdf_groups", _GROUP_ECDF, ecdf_figure, comparison.group_ecdfs),
        ("ecdf_functions", _FUNCTION_ECDF, ecdf_figure, comparison.ecdfs),
        ("convergence", _CONVERGENCE, partial(convergence_figure, dimension=d), comparison.trials),
        ("ert", _ERT, partial(ert_figure, dimension=d), comparison.erts),
    ]
    shares = dict.fromkeys(overall.columns[1:4], ".1%")
    blocks.append(Table(overall, "Over all functions", shares))
    for name, caption, draw, curves in views:
        blocks += _plots(f"{suite}_{name}_{d}d", caption, draw, curves)
    blocks += [
        Table(_ert_table(rows), f"Target {10**exponent:.3g}: {_TABLE}", folded=True)
        for exponent, rows in results.groupby("log_target", sort=False)
    ]
    findings = [_leader(overall)]
    if len(comparison.algorithms) > 1:
        findings.append(_significant_wins(results))
    return Section(title, blocks, findings)


def _plots(
    name: str, caption: str, draw: Callable[..., Figure], curves: Mapping[str, Any]
) -> Iterator[Plot]:
    """Spread the panels over as many figures as they need."""
    for number, first in enumerate(range(0, len(curves), _PANELS_PER_FIGURE), 1):
        part = dict(islice(curves.items(), first, first + _PANELS_PER_FIGURE))
        yield Plot(f"{name}_{number}" if first else name, caption, partial(draw, part))


def _overall(comparison: Comparison) -> pd.DataFrame:
    rows = []
    for name, ecdf in comparison.group_ecdfs[ALL_FUNCTIONS].items():
        trials = [by_name[name] for by_name in comparison.trials.values()]
        rates = np.array([part.successes()[0] / part.sizes[0] for part in trials])
        rows.append(
            {
                "optimizer": name,
                "targets reached": comparison.success_rates[name].mean(),
                "targets reached by any run": (rates > 0).mean(),
                "runs that reach 1e-8": rates[:, -1].mean(),
                "functions solved": (rates[:, -1] > 0).sum(),
                "longest run / dimension": round(ecdf["longest_run"].iloc[0]),
            }
        )
    return pd.DataFrame(rows).sort_values("targets reached", ascending=False)


def _leader(overall: pd.DataFrame) -> str:
    ranked = zip(overall["optimizer"], overall["targets reached"], strict=True)
    shares = ", ".join(f"{name} {share:.1%}" for name, share in islice(ranked, 3))
    subject = "The best optimizers reach" if len(overall) > 1 else "The optimizer reaches"
    return f"{subject} this share of the targets in an average run: {shares}."


def _significant_wins(results: pd.DataFrame) -> str:
    cases = results.groupby(["function", "log_target"]).ngroups
    wins = results.loc[results["p_value"] < SIGNIFICANCE_LEVEL, "algorithm"].value_counts()
    winners = f": {listing(f'{name} {n}' for name, n in wins.items())}" if len(wins) else ""
    return (
        f"One optimizer is significantly better than all others on {wins.sum()} of the {cases} "
        f"pairs of a function and a target in the tables{winners}."
    )


def _ert_table(results: pd.DataFrame) -> pd.DataFrame:
    def cell(row: Any) -> str:
        star = "*" if row.p_value < SIGNIFICANCE_LEVEL else ""
        return f"{runtime(row.ert)}{star} ({row.successes}/{row.runs})"

    cells = results.assign(cell=list(map(cell, results.itertuples())))
    table = cells.pivot(index="function", columns="algorithm", values="cell")
    return table.loc[results["function"].unique()].reset_index(allow_duplicates=True)


def _scaling_section(suite: str, comparisons: list[Comparison], precision: float) -> Section:
    curves = erts_by_dimension(comparisons, precision)
    caption = (
        f"Expected runtime to the target {precision:.3g}, divided by the dimension: a level line "
        "is linear scaling. Where no run reached it, the mark is in the grey band."
    )
    plots = list(_plots(f"{suite}_scaling", caption, scaling_figure, curves))
    return Section(f"{suite}: scaling with dimension", plots)
