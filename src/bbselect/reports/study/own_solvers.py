"""The section on optimizers from outside the study: where each wins, and what it adds."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from bbselect.assessment.function_groups import GROUPS, group_of
from bbselect.optimizers.registry import PORTFOLIO
from bbselect.reports.page import Block, Heading, Plot, Section, Table
from bbselect.reports.study import panels, views
from bbselect.reports.study.shortlist import EVERYONE, Shortlist
from bbselect.reports.style import BLUE, safe_label
from bbselect.reports.wording import (
    AOCC_FORMAT,
    PERCENT_FORMAT,
    counted,
    display_name,
    joined,
    percent,
)
from bbselect.selection.portfolios.tables import FEW_OPTIMIZERS

_GAIN = ".4f"
_WINS_LISTED = 10
_FEW_COMPONENTS = 5


@dataclass(frozen=True)
class _Contest:
    """An optimizer and its rivals, on the problems of one dimension that it ran on."""

    dimension: int
    own: pd.Series
    rivals: pd.DataFrame
    traits: pd.DataFrame
    measure: str

    @property
    def best_rival(self) -> pd.Series:
        return self.rivals.max(axis=1)

    @property
    def lead(self) -> pd.Series:
        return self.own - self.best_rival


def assess_own_solvers(
    problems: pd.DataFrame, performance: pd.DataFrame, shortlist: Shortlist = EVERYONE
) -> Section:
    performance = shortlist.renamed(performance)
    tables = {} if views.is_imported(performance) else dict(views.aocc_tables(performance))
    traits = {dimension: views.traits(problems, dimension) for dimension in tables}
    measure = views.measure(performance)
    blocks: list[Block] = []
    findings = []
    outsiders = {name for aocc in tables.values() for name in aocc} - set(PORTFOLIO)
    for name in sorted(filter(shortlist.has_section, outsiders)):
        entered = [
            _contest(name, d, aocc, traits[d], measure)
            for d, aocc in tables.items()
            if name in aocc
        ]
        contests = [contest for contest in entered if not contest.rivals.empty]
        blocks += [Heading(name), *map(_summary, entered)]
        if contests:
            blocks += [_plot(name, contests), _groups_table(contests), *_wins_table(contests)]
            findings.append(_finding(name, contests))
    if blocks and shortlist.shown:
        blocks.insert(
            0, "Of the many optimizers, only the best that are part of no grid are shown."
        )
    return Section("Optimizers from outside the study", blocks, findings)


def _contest(
    name: str, dimension: int, aocc: pd.DataFrame, traits: pd.DataFrame, measure: str
) -> _Contest:
    """Choose the rivals: the study's optimizers, or else all others that ran on its problems."""
    own = aocc[name].dropna()
    others = aocc.loc[own.index].drop(columns=name).dropna(axis=1)
    study = others.columns.intersection(PORTFOLIO)
    rivals = others if study.empty else others[study]
    return _Contest(dimension, own, rivals, traits.loc[own.index], measure)


def _finding(name: str, contests: list[_Contest]) -> str:
    clauses = (
        f"in {contest.dimension}d it beats every rival on "
        f"{percent((contest.lead > 0).mean())} of its {counted(len(contest.own), 'problem')}, and "
        f"adds {contest.lead.clip(lower=0).mean():{_GAIN}} to their VBS"
        for contest in contests
    )
    return f"{name}: {'; '.join(clauses)}."


def _summary(contest: _Contest) -> str:
    own = (
        f"In {contest.dimension}d it ran on {counted(len(contest.own), 'problem')}, with a mean "
        f"{contest.measure} of {contest.own.mean():{AOCC_FORMAT}}."
    )
    if contest.rivals.empty:
        return f"{own} No other optimizer ran on all of them, so there is no comparison."
    means, vbs = contest.rivals.mean(), contest.best_rival.mean()
    rivals = joined(means.index) if len(means) <= FEW_OPTIMIZERS else f"{len(means):,} others"
    return (
        f"{own} It is compared with {rivals}. On the same problems the best of them "
        f"is {means.idxmax()} with {means.max():{AOCC_FORMAT}}, and their VBS has {vbs:{_GAIN}} "
        f"without it and {vbs + contest.lead.clip(lower=0).mean():{_GAIN}} with it."
    )


def _group(kind: str, components: int, function: int) -> str:
    if function:
        name = group_of("bbob", function)
        return f"BBOB f{GROUPS[name][0]}–f{GROUPS[name][-1]}, {name}"
    if components > _FEW_COMPONENTS:
        return f"{_FEW_COMPONENTS + 1} or more components"
    return counted(components, "component") if components else display_name(kind)


def _outcomes(contests: list[_Contest]) -> pd.DataFrame:
    """Return a row for each problem, with the optimizer's lead over its best rival."""
    tables = [
        contest.traits.assign(
            dimension=contest.dimension,
            lead=contest.lead,
            score=contest.own,
            rival=contest.rivals.idxmax(axis=1),
        )
        for contest in contests
    ]
    return pd.concat(tables).reset_index().sort_values(["dimension", "function", "components"])


def _groups_table(contests: list[_Contest]) -> Table:
    rows = _outcomes(contests)
    rows["group"] = list(map(_group, rows["kind"], rows["components"], rows["function"]))
    rows = rows.assign(wins=rows["lead"] > 0, gain=rows["lead"].clip(lower=0))
    table = rows.groupby(["dimension", "group"], sort=False, as_index=False).agg(
        problems=("wins", "size"), **{"wins on": ("wins", "mean"), "VBS gain": ("gain", "mean")}
    )
    caption = (
        f"Where it beats every rival, and the mean {contests[0].measure} that it adds to their VBS."
    )
    return Table(table, caption, {"problems": ",", "wins on": PERCENT_FORMAT, "VBS gain": _GAIN})


def _wins_table(contests: list[_Contest]) -> list[Table]:
    wins = _outcomes(contests).query("lead > 0").nlargest(_WINS_LISTED, "lead")
    measure = contests[0].measure
    table = wins[["dimension", "problem", "score", "rival", "lead"]]
    table = table.rename(columns={"score": measure})
    formats = {measure: AOCC_FORMAT, "lead": _GAIN}
    return [Table(table, "Its clearest wins", formats, folded=True)] if len(table) else []


def _plot(name: str, contests: list[_Contest]) -> Plot:
    return Plot(
        f"solver_{name}",
        f"{name} against the best of its rivals on each problem. Above the diagonal it improves "
        "the portfolio; close to it, a win may be the luck of the runs.",
        partial(_draw, name, contests),
    )


def _draw(name: str, contests: list[_Contest]) -> Figure:
    figure, grid = panels.square_panels(len(contests), columns=3)
    for contest, panel in zip(contests, grid, strict=True):
        panels.problem_dots(panel, contest.best_rival, contest.own, contest.traits, BLUE)
        panels.diagonal(panel, pd.concat([contest.best_rival, contest.own], axis=1))
        panel.set(title=f"{contest.dimension}d", xlabel=f"{contest.measure} of the best rival")
    grid[0].set_ylabel(f"{contests[0].measure} of {safe_label(name, 26)}")
    panels.function_key(figure, grid, pd.concat([contest.traits for contest in contests]))
    return figure
