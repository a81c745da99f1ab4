"""The fixed-target views: how many evaluations each optimizer needs."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.assessment.comparison import ALL_FUNCTIONS, Comparison, ratio_column
from bbselect.assessment.significance import SIGNIFICANCE_LEVEL
from bbselect.assessment.suite_results import SuiteResults
from bbselect.errors import listing
from bbselect.reports.benchmarking import verdicts, views
from bbselect.reports.benchmarking.ranking_blocks import optimizer_tables
from bbselect.reports.page import Block, Heading, Section, Table
from bbselect.reports.runtime_plots import ecdf_figure, ert_figure, scaling_figure
from bbselect.reports.wording import runtime_cell

_ECDF = (
    "Runtime distribution over {} targets. A cross marks the longest run. To its right, restarts "
    "are simulated. A curve stays below 1 by the share of targets that no run reached."
)
_FUNCTION_ECDF = "The same for each function."
_ERT = "Expected runtime by target. Targets that no run reached are in the grey band."
_TABLE = (
    "ERT in evaluations, with the successful runs in brackets. A star marks an optimizer that "
    f"beats every other in a rank-sum test at p < {SIGNIFICANCE_LEVEL}, corrected for the "
    "number of functions."
)


def target_blocks(
    suite: SuiteResults, comparison: Comparison, precisions: Sequence[float], by_function: bool
) -> Iterator[Block]:
    """Yield the tables and figures, but those with a panel for each function only if asked."""
    yield Heading("Fixed targets: the evaluations needed", "fixed targets")
    if not comparison.has_successes:
        yield f"No run reached the first target, {comparison.targets.values[0]:g}."
        return
    yield from _overall_tables(suite, comparison)
    d, titles = comparison.dimension, list(comparison.functions.values())
    look: dict[str, Any] = {
        "styles": views.styles_of(suite, comparison, references=True),
        "suite": comparison.description,
    }
    note, draw_ecdfs = views.shortlist_note(suite), partial(ecdf_figure, **look)
    groups = {
        name: it for name, it in comparison.groups.items() if it != titles or name == ALL_FUNCTIONS
    }
    yield from views.panel_plots(
        f"{suite.name}_ecdf_groups_{d}d",
        _ECDF.format(len(comparison.targets)) + note,
        list(groups),
        lambda group: views.ecdfs(suite, comparison, groups[group]),
        draw_ecdfs,
    )
    if by_function and len(titles) > 1:
        yield from views.panel_plots(
            f"{suite.name}_ecdf_functions_{d}d",
            _FUNCTION_ECDF,
            titles,
            lambda title: views.ecdfs(suite, comparison, [title]),
            draw_ecdfs,
        )
    if by_function:
        erts, draw_erts = (
            partial(_erts, suite, comparison),
            partial(ert_figure, dimension=d, **look),
        )
        yield from views.panel_plots(f"{suite.name}_ert_{d}d", _ERT + note, titles, erts, draw_erts)
    results = comparison.at_targets(precisions)
    if len(comparison.algorithms) > 1:
        yield _significant_wins(results)
    for target, rows in results.groupby("target", sort=False):
        yield _ert_table(suite, comparison, target, rows)


def scaling_section(suite: SuiteResults, precision: float) -> Section:
    """Plot the ERT against the dimension, for the functions that ran in several."""
    section = f"{suite.name}: scaling with dimension"
    if not any(comparison.has_successes for comparison in suite.comparisons):
        return Section(section)
    curves: dict[str, dict[str, dict[int, float]]] = {}
    for comparison in suite.comparisons:
        (precision,) = comparison.targets.within([precision])
        for title in comparison.functions.values():
            for name, erts in _erts(suite, comparison, title).items():
                by_dimension = curves.setdefault(title, {}).setdefault(name, {})
                by_dimension[comparison.dimension] = erts[comparison.targets.index(precision)]
    caption = (
        f"Expected runtime to the target {precision:.3g}, divided by the dimension: a level line "
        "is linear scaling. Where no run reached it, the mark is in the grey band."
    )
    plots = views.panel_plots(
        f"{suite.name}_scaling",
        caption + views.shortlist_note(suite),
        [title for title, by_name in curves.items() if max(map(len, by_name.values())) > 1],
        lambda title: {name: pd.Series(erts) for name, erts in curves[title].items()},
        partial(scaling_figure, styles=views.styles_of(suite, *suite.comparisons, references=True)),
    )
    return Section(section, list(plots))


def _erts(suite: SuiteResults, comparison: Comparison, title: str) -> dict[str, Floats]:
    trials = comparison.trials[title]
    ours = {name: trials[name].expected_runtimes()[0] for name in suite.shown_in(comparison)}
    return ours | {name: erts[title] for name, erts in comparison.references.items()}


def _overall_tables(suite: SuiteResults, comparison: Comparison) -> Iterator[Table]:
    ranking = comparison.ranking
    shares = {
        "targets reached": ranking["targets_reached"],
        "targets reached by any run": ranking["targets_reached_by_any_run"],
        f"runs that reach {comparison.targets.solved:g}": ranking["runs_solved"],
    }
    ratios = {f"ERT / {name}": ranking[ratio_column(name)] for name in comparison.references}
    rows = pd.DataFrame(
        {
            "optimizer": ranking["algorithm"],
            **shares,
            "functions solved": ranking["functions_solved"],
            "longest run / dimension": ranking["longest_run"] / comparison.dimension,
            **ratios,
        }
    )
    formats = dict.fromkeys(shares, ".1%") | dict.fromkeys(ratios, ",.2f")
    caption = "Over all functions."
    if ratios:
        caption += (
            " A ratio is a geometric mean over only those targets that the optimizer reaches."
        )
    return optimizer_tables(suite, rows, caption, formats | {"longest run / dimension": ",.0f"})


def _significant_wins(results: pd.DataFrame) -> str:
    cases = results.groupby(["function", "target"]).ngroups
    wins = results.loc[results["p_value"] < SIGNIFICANCE_LEVEL, "algorithm"].value_counts()
    winners = f": {listing(f'{name} {n}' for name, n in wins.items())}" if len(wins) else ""
    return (
        f"One optimizer is significantly better than all others on {wins.sum()} of the {cases} "
        f"pairs of a function and a target in the tables below{winners}."
    )


def _ert_table(
    suite: SuiteResults, comparison: Comparison, target: float, results: pd.DataFrame
) -> Table:
    results = results[results["algorithm"].isin(suite.shown)]
    stars = np.where(results["p_value"] < SIGNIFICANCE_LEVEL, "*", "")
    counts = " (" + results["successes"].astype(str) + "/" + results["runs"].astype(str) + ")"
    numbers = results[["successes", "runs", "p_value"]]
    remarks, caption = stars + counts, f"Target {target:.3g}: {_TABLE}"
    if reference := next(iter(comparison.references), None):
        ratios = results[ratio_column(reference)]
        numbers = numbers.assign(ratio=ratios)
        remarks += [f" ×{verdicts.times(it)}" if np.isfinite(it) else "" for it in ratios]
        caption += f" After × stands the ratio to {reference}."
    parts = zip(results["ert"], remarks, numbers.to_dict("records"), strict=True)
    cells = [runtime_cell(ert, remark, **others) for ert, remark, others in parts]
    table = results.assign(cell=cells).pivot(index="function", columns="algorithm", values="cell")
    table = table.loc[list(comparison.functions.values())]
    for place, (name, erts) in enumerate(comparison.references.items()):
        position = comparison.targets.index(target)
        table.insert(place, name, [runtime_cell(ert[position]) for ert in erts.values()])
    caption += views.shortlist_note(suite)
    return Table(table.reset_index(allow_duplicates=True), caption, folded=True)
