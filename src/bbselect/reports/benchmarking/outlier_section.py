"""The section on outliers: how much each optimizer suffers, and which one to choose."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from bbselect.assessment.comparison import Comparison
from bbselect.assessment.scores import Scores
from bbselect.assessment.suite_descriptions import describe
from bbselect.assessment.suite_results import SuiteResults
from bbselect.reports.benchmarking import views
from bbselect.reports.benchmarking.outlier_plots import (
    degradation_figure,
    ecdf_by_level_figure,
    wins_figure,
)
from bbselect.reports.benchmarking.ranking_blocks import optimizer_tables
from bbselect.reports.benchmarking.verdicts import best_or_tied
from bbselect.reports.page import Answer, Block, Heading, Plot, Section, Table

Levels = Mapping[float, Comparison]

_MODEL = (
    "The outlier level is the share of all points at which the optimizer sees a wrong value. The "
    "error is π/2 times the absolute value of a Cauchy random number, and is the same each time "
    "that the point is evaluated. Progress is measured on the true values."
)
_DEGRADATION = "Mean AOCC over all functions and runs, by the share of points that are outliers."
_WINS = (
    "The share of functions on which each optimizer has the highest mean AOCC, however small its "
    "lead. Ties are split."
)
_ECDF = "Runtime distribution of each optimizer over all functions, at each level ({}d)."
_KEPT = "Mean AOCC by outlier level, and the share that is kept at the highest level."
_CHOICE = (
    "The best optimizer at each level. The virtual best solver (VBS) takes the highest mean AOCC "
    "on each function. “Loss” is the AOCC that is lost by keeping its choices of the lowest level, "
    "part of which is chance. A choice is outdated if another optimizer is shown to beat it."
)


def outlier_section(suite: SuiteResults, is_alone: bool = True) -> Section:
    """Compare the outlier levels. The section is empty unless there are several."""
    title, name = _title(suite, is_alone), "outliers" if is_alone else f"{suite.name}_outliers"
    if not suite.by_level:
        return Section(title)
    means, wins, note = {}, {}, views.shortlist_note(suite)
    details: list[Block] = []
    for d, levels in suite.by_level.items():
        scores = {level: it.aocc for level, it in levels.items()}
        mean = pd.DataFrame({level: it.means for level, it in scores.items()}).T
        shown = [it for it in suite.shown if it in mean]
        means[f"{d}d"], wins[f"{d}d"] = mean[shown], _shares_won(scores)[shown]
        formats = dict.fromkeys(["highest mean AOCC", "VBS", "loss"], ".3f")
        details += [
            Heading(f"{d}d", f"{d}d"),
            *_aocc_tables(suite, mean),
            Table(best_choices(levels), _CHOICE, formats),
            Table(_best_by_group(levels), "The best optimizer by function group", folded=True),
            Plot(f"{name}_ecdf_{d}d", _ECDF.format(d) + note, partial(_draw_ecdfs, levels, shown)),
        ]
    styles = views.styles_of(suite, *(it for at in suite.by_level.values() for it in at.values()))
    overview: list[Block] = [
        f"{_MODEL} {describe(suite.name).outliers}".strip(),
        Plot(f"{name}_aocc", _DEGRADATION + note, partial(degradation_figure, means, styles)),
        Plot(f"{name}_wins", _WINS + note, partial(wins_figure, wins, styles)),
    ]
    return Section(title, overview + details)


def outlier_answer(suite: SuiteResults, is_alone: bool) -> Answer:
    sentences, kept = [], []
    for d, levels in suite.by_level.items():
        first, last = levels[min(levels)], levels[max(levels)]
        if len(last.algorithms) > 1:
            sentences.append(f"In {d}d: {best_or_tied(last.aocc.leaders, last.algorithms)}.")
        kept.append(_share_kept(first.aocc.means, last.aocc.means))
    if len(shares := pd.concat(kept, axis=1).mean(axis=1).dropna().sort_values()):
        ends = dict(shares.iloc[[0, -1]].items())
        kept_by = " to ".join(f"{share:.0%} ({name})" for name, share in ends.items())
        sentences.append(f"The share of AOCC that is kept is {kept_by}.")
    where = "" if is_alone else f" on {suite.name}"
    question = f"Which is best{where} if {suite.levels[-1]:.0%} of all points are outliers?"
    return Answer(question, " ".join(sentences) or "No target is reached.", _title(suite, is_alone))


def best_choices(levels: Levels) -> pd.DataFrame:
    """Tabulate the best optimizer at each level, and what it costs to keep the first choices."""
    first = levels[min(levels)]
    choices = dict(zip(first.functions, first.aocc.by_function.idxmax(axis=1), strict=True))
    rows = []
    for level, comparison in levels.items():
        scores, losses, outdated = comparison.aocc, [], 0
        for place, function in enumerate(comparison.functions):
            if (choice := choices.get(function)) in comparison.algorithms:
                alone = scores.on([place])
                losses.append(alone.means.iloc[0] - alone.means[choice])
                outdated += alone.lead(alone.means.index[0], choice).is_positive
        rows.append(
            {
                "level": level,
                "best overall": best_or_tied(scores.leaders, comparison.algorithms),
                "highest mean AOCC": scores.means.iloc[0],
                "VBS": scores.by_function.max(axis=1).mean(),
                "outdated choices": outdated,
                "loss": pd.Series(losses, dtype=float).mean(),
            }
        )
    return pd.DataFrame(rows)


def _title(suite: SuiteResults, is_alone: bool) -> str:
    return "Outliers" if is_alone else f"{suite.name}: Outliers"


def _shares_won(levels: Mapping[float, Scores]) -> pd.DataFrame:
    aocc = pd.concat({level: scores.by_function for level, scores in levels.items()})
    is_highest = aocc.eq(aocc.max(axis=1), axis=0)
    return is_highest.div(is_highest.sum(axis=1), axis=0).groupby(level=0).mean()


def _share_kept(first: pd.Series, last: pd.Series) -> pd.Series:
    return last / first.where(first > 0)


def _aocc_tables(suite: SuiteResults, mean: pd.DataFrame) -> Iterator[Table]:
    table = mean.rename("{:g}".format).T
    formats = dict.fromkeys(table, ".3f") | {"kept": ".0%"}
    table = table.assign(kept=_share_kept(mean.iloc[0], mean.iloc[-1]))
    table = table.sort_values(table.columns[0], ascending=False).reset_index(names="optimizer")
    return optimizer_tables(suite, table, _KEPT, formats)


def _best_by_group(levels: Levels) -> pd.DataFrame:
    rows = []
    for level, comparison in levels.items():
        places = {title: place for place, title in enumerate(comparison.functions.values())}
        row: dict[str, object] = {"level": level}
        for group, titles in comparison.groups.items():
            leaders = comparison.aocc.on([places[title] for title in titles]).leaders
            row[group] = best_or_tied(leaders, comparison.algorithms)
        rows.append(row)
    return pd.DataFrame(rows)


def _draw_ecdfs(levels: Levels, names: list[str]) -> Figure:
    curves = {
        name: {
            f"level {level:g}": it.overall_ecdf(name)
            for level, it in levels.items()
            if name in it.algorithms
        }
        for name in names
    }
    return ecdf_by_level_figure(curves, levels[min(levels)].description)
