"""The section on where each optimizer wins, and on the features that mark those problems."""

from collections.abc import Iterator, Mapping
from functools import partial

import pandas as pd

from bbselect.assessment.leaders import leaders
from bbselect.reports.page import Block, Definitions, Heading, Plot, Section, Table
from bbselect.reports.study import views
from bbselect.reports.study.feature_phrases import PHRASES
from bbselect.reports.study.marks import FEWEST_WINS, Mark, find_marks
from bbselect.reports.study.projection import Projection, project
from bbselect.reports.study.shortlist import EVERYONE, Shortlist
from bbselect.reports.study.standings import Standings
from bbselect.reports.study.win_counts import Wins, winners
from bbselect.reports.study.win_plots import draw_footprints, draw_wins
from bbselect.reports.wording import (
    PERCENT_FORMAT,
    counted,
    dimension_name,
    dimension_suffix,
    joined,
    percent,
    some_of,
)

TITLE = "Where each optimizer wins, and why"
_READING = (
    "An optimizer wins a problem if its {} there is above that of every other. A feature marks its "
    "wins if it is mostly higher, or mostly lower, on them than on the other problems. The area "
    "under the ROC curve (AUC) says how often: 0.5 is chance, and 1 is always. Marks describe the "
    "problems that an optimizer wins, and do not prove what makes it win."
)
_FLIPPED = (
    "The features were computed from values that are turned upside down, so the “lowest” points "
    "of a sample are its worst."
)
_HALVES = ("aocc_even_runs", "aocc_odd_runs")


def describe_wins(
    standings: Mapping[int, Standings],
    problems: pd.DataFrame,
    performance: pd.DataFrame,
    features: pd.DataFrame,
    shortlist: Shortlist = EVERYONE,
    is_flipped: bool = False,
) -> Section:
    tables = dict(views.feature_tables(features))
    blocks: list[Block] = [_READING.format(views.measure(performance)), *[_FLIPPED] * is_flipped]
    for dimension, it in standings.items():
        scores = it.scores[shortlist.drawn(dimension, it.scores.columns)]
        if scores.shape[1] < 2:
            scores = it.scores.iloc[:, :2]
        wins, values = Wins(scores, it.traits), tables[dimension].loc[scores.index]
        marks = find_marks(values, wins.table, it.families[scores.index])
        results = shortlist.renamed(performance[performance["dimension"] == dimension])
        if len(standings) > 1:
            blocks.append(Heading(dimension_name(dimension), dimension_name(dimension)))
        blocks += [
            Definitions(dict(_profiles(wins, marks)), " ".join(_scope(it, wins, results))),
            *_plots(dimension, wins, project(tables[dimension], views.traits(problems, dimension))),
            *_groups_table(it, wins),
            *_marks_table(dimension, marks),
        ]
    return Section(TITLE, blocks)


def _scope(standings: Standings, wins: Wins, results: pd.DataFrame) -> Iterator[str]:
    """Say who competes on what, and how far a win may be luck."""
    scores, every = wins.scores, standings.scores.shape[1]
    yield f"The winners of {counted(len(scores), 'problem')}."
    if scores.shape[1] < every:
        yield f"Only {scores.shape[1]} of the {every:,} optimizers compete: {joined(scores)}."
    if ties := wins.winner.isna().sum():
        yield f"A tie for first place is no win, and happens on {counted(ties, 'problem')}."
    halves = results.set_index(["problem", "algorithm"]).reindex(columns=_HALVES).astype(float)
    even, odd = (halves[half].unstack().reindex_like(scores) for half in _HALVES)
    is_split = (even + odd).notna().all(axis=1) & wins.winner.notna()
    if is_split.any():
        is_same = winners(even[is_split]) == winners(odd[is_split])
        yield (
            "A narrow win can be luck: the two halves of the runs agree on the winner in "
            f"{percent(is_same.mean())} of the cases."
        )


def _profiles(wins: Wins, marks: Mapping[str, list[Mark]]) -> Iterator[tuple[str, str]]:
    for name, count in wins.counts.items():
        yield name, " ".join(_profile(name, wins, marks[name])) if count else "Wins no problem."


def _profile(name: str, wins: Wins, marks: list[Mark]) -> Iterator[str]:
    count = wins.counts[name]
    swept = [f"f{function}" for function in wins.swept_by(name)]
    among = f", including every instance of BBOB's {joined(swept)}" if swept else ""
    yield f"Wins {counted(count, 'problem')} ({percent(count / len(wins.scores))}){among}."
    shares = wins.by_group[name]
    peaks = shares.index[shares == shares.max()]
    if len(peaks) < len(shares) and wins.table[name][wins.groups.isin(peaks)].sum() >= FEWEST_WINS:
        groups = some_of([f"“{group}”" for group in peaks])
        yield f"Its share peaks at {shares.max():.0%}, on {groups}."
    if marks:
        yield f"Its wins have {joined(map(_described, marks))}."
    elif FEWEST_WINS <= count < len(wins.scores):
        yield "No single feature clearly marks its wins."


def _described(mark: Mark) -> str:
    phrase = f"{PHRASES[mark.feature]}; " if mark.feature in PHRASES else ""
    return f"a {mark.side} {mark.feature} ({phrase}AUC {mark.auc:.2f})"


def _plots(dimension: int, wins: Wins, projection: Projection | None) -> Iterator[Plot]:
    suffix, where = views.name_suffix(dimension), dimension_suffix(dimension)
    by_function = "of each BBOB function's instances, and " if len(wins.by_function) else ""
    if by_function or len(wins.by_group) > 1:
        caption = (
            f"The wins{where}, as a percentage {by_function}of each group's problems, whose number "
            "is in brackets."
        )
        yield Plot(f"wins{suffix}", caption, partial(draw_wins, wins))
    if wins.counts.any() and projection:
        yield Plot(
            f"footprints{suffix}",
            f"Each optimizer's footprint{where}: the problems that it wins, among all in grey, in "
            "the plane of Figure 2. Problems with similar features lie close together.",
            partial(draw_footprints, wins, projection),
        )


def _groups_table(standings: Standings, wins: Wins) -> Iterator[Table]:
    if len(wins.by_group) < 2:
        return
    groups = wins.scores.groupby(wins.groups, observed=True)
    best = [leaders(rows, standings.families[rows.index]) for _, rows in groups]
    columns = {
        "group": list(wins.by_group.index),
        "problems": groups.size().to_numpy(),
        f"best in mean {standings.measure}": [views.verdict(names) for names in best],
    }
    shares = wins.by_group.reset_index(drop=True).add_prefix("won by ")
    yield Table(
        pd.DataFrame(columns).join(shares),
        f"The best optimizer of each group{dimension_suffix(standings.dimension)}, and the wins",
        {"problems": ",", **dict.fromkeys(shares, PERCENT_FORMAT)},
        folded=True,
    )


def _marks_table(dimension: int, marks: Mapping[str, list[Mark]]) -> Iterator[Table]:
    rows = [
        (name, mark.feature, mark.side, mark.auc, PHRASES.get(mark.feature))
        for name, found in marks.items()
        for mark in found
    ]
    table = pd.DataFrame(rows, columns=["optimizer", "feature", "on its wins", "AUC", "measures"])
    if rows:
        caption = f"The features that mark the wins{dimension_suffix(dimension)}"
        yield Table(table.dropna(axis=1, how="all"), caption, {"AUC": ".2f"}, True, missing="")
