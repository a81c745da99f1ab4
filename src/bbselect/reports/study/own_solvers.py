"""The section on optimizers from outside the study: where each wins, and what it adds."""

from dataclasses import dataclass
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from bbselect.assessment.leaders import Mean, leaders
from bbselect.optimizers.registry import PORTFOLIO
from bbselect.reports.page import Block, Heading, Plot, Section, Table
from bbselect.reports.study import panels, views
from bbselect.reports.study.problem_groups import problem_groups
from bbselect.reports.study.shortlist import EVERYONE, Shortlist
from bbselect.reports.style import BLUE, safe_label
from bbselect.reports.wording import (
    AOCC_FORMAT,
    PERCENT_FORMAT,
    counted,
    joined,
    lead_text,
    percent,
    some_of,
)
from bbselect.selection.portfolios.tables import FEW_OPTIMIZERS

_GAIN = ".4f"
_WINS_LISTED = 10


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
    outsiders = {name for aocc in tables.values() for name in aocc} - set(PORTFOLIO)
    traits = {
        dimension: views.traits(problems, dimension).assign(
            family=views.families(problems, dimension)
        )
        for dimension in tables
    }
    measure = views.measure(performance)
    blocks: list[Block] = []
    findings = []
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
            0, "Of the many optimizers, only the leading ones that are part of no grid are shown."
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
        f"In {contest.dimension}d {_standing(contest)}. It beats every rival on "
        f"{percent((contest.lead > 0).mean())} of its {counted(len(contest.own), 'problem')}, and "
        f"adds {contest.lead.clip(lower=0).mean():{_GAIN}} to their VBS."
        for contest in contests
    )
    return f"{name}: {' '.join(clauses)}"


def _standing(contest: _Contest) -> str:
    """Compare the optimizer's mean with the highest among its rivals."""
    rival = contest.rivals.mean().idxmax()
    lead = Mean.of(contest.own - contest.rivals[rival], contest.traits["family"])
    if lead.is_positive or lead.is_negative:
        return f"its mean is {lead_text(lead)} than {rival}'s"
    return f"its mean is not clearly higher or lower than {rival}'s"


def _summary(contest: _Contest) -> str:
    own = (
        f"In {contest.dimension}d it ran on {counted(len(contest.own), 'problem')}, with a mean "
        f"{contest.measure} of {contest.own.mean():{AOCC_FORMAT}}."
    )
    if contest.rivals.empty:
        return f"{own} No other optimizer ran on all of them, so there is no comparison."
    means, vbs = contest.rivals.mean(), contest.best_rival.mean()
    rivals = joined(means.index) if len(means) <= FEW_OPTIMIZERS else f"{len(means):,} others"
    first, *tied = leaders(contest.rivals, contest.traits["family"])
    best = f"the best of them is {first}, with {means[first]:{AOCC_FORMAT}}"
    if tied:
        best = (
            f"it is undecided which of {some_of([first, *tied])} is the best of them, at a mean of "
            f"up to {means[first]:{AOCC_FORMAT}}"
        )
    return (
        f"{own} Its rivals are {rivals}. On the same problems {best}. Their VBS has "
        f"{vbs:{_GAIN}} without it and {vbs + contest.lead.clip(lower=0).mean():{_GAIN}} with it."
    )


def _outcomes(contests: list[_Contest]) -> pd.DataFrame:
    """Return a row for each problem, with the optimizer's lead over its best rival."""
    tables = [
        contest.traits.assign(
            dimension=contest.dimension,
            lead=contest.lead,
            score=contest.own,
            rival=_highest(contest.rivals),
        )
        for contest in contests
    ]
    return pd.concat(tables).reset_index()


def _highest(scores: pd.DataFrame) -> list[str]:
    """Name all that share the highest score, on each problem."""
    is_highest = scores.eq(scores.max(axis=1), axis=0).to_numpy()
    names = scores.columns.to_numpy()
    return [some_of(list(names[row])) for row in is_highest]


def _groups_table(contests: list[_Contest]) -> Table:
    rows = _outcomes(contests)
    rows["group"] = problem_groups(rows)
    rows = rows.assign(wins=rows["lead"] > 0, gain=rows["lead"].clip(lower=0))
    table = rows.groupby(["dimension", "group"], observed=True, as_index=False).agg(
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
        f"{name} against its rivals' VBS on each problem. Above the diagonal it beats them "
        "all; close to it, a win may be the luck of the runs.",
        partial(_draw, name, contests),
    )


def _draw(name: str, contests: list[_Contest]) -> Figure:
    figure, grid = panels.square_panels(len(contests), columns=3)
    for contest, panel in zip(contests, grid, strict=True):
        panels.problem_dots(panel, contest.best_rival, contest.own, contest.traits, BLUE)
        panels.diagonal(panel, pd.concat([contest.best_rival, contest.own], axis=1))
        panel.set(title=f"{contest.dimension}d", xlabel=f"{contest.measure} of the rivals' VBS")
    grid[0].set_ylabel(f"{contests[0].measure} of {safe_label(name, 26)}")
    panels.function_key(figure, grid, pd.concat([contest.traits for contest in contests]))
    return figure
