"""The opening of the study's report, which answers the reader's questions in each dimension."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from bbselect.reports.page import Answer, Section
from bbselect.reports.study import optimizers, selectors, views, wins
from bbselect.reports.study.by_dimension import Dimensions
from bbselect.reports.study.standings import Standings
from bbselect.reports.study.trials import KIND, Trials, name_kinds
from bbselect.reports.wording import (
    amount,
    capitalised,
    counted,
    joined,
    lead_text,
    percent,
    some_of,
    with_interval,
)

_LEFT_OUT_BY_THE_PAPER = "modcma"
_MOST_FURTHER_FINDINGS = 6  # of one section
_NOTHING_UNSEEN = "Unknown: no selector was tested on a problem that it had not seen."


@dataclass(frozen=True)
class Study:
    """What the answers rest on. Each mapping is by dimension, and may lack some of `dimensions`.

    Attributes:
        held_out_gains: The row of `best_portfolios` that tells what the gap is without luck.
        is_portfolio_listed: Whether the user named the optimizers that the selectors choose from.
        is_portfolio_searched: Whether a search chose them.
    """

    dimensions: Dimensions
    standings: Mapping[int, Standings]
    trials: Mapping[int, Trials]
    held_out_gains: Mapping[int, pd.Series]
    is_portfolio_listed: bool = False
    is_portfolio_searched: bool = False

    @property
    def measure(self) -> str:
        return next(iter(self.standings.values())).measure


def answer_questions(study: Study, further: Sequence[Section] = ()) -> Section:
    """Write the answers. The first findings of the `further` sections follow under their titles."""
    questions = [
        ("Which optimizer is best?", _best, optimizers),
        ("What would a perfect choice for each problem add?", _perfect_choice, wins),
        ("Does a selector, choosing by a problem's features, beat the SBS?", _beats, selectors),
        ("What do the selectors choose from?", _portfolio, optimizers),
        ("Which training set should a selector learn from?", _training_set, selectors),
    ]
    answers = [Answer(text, " ".join(reply(study)), part.TITLE) for text, reply, part in questions]
    for section in further:
        if findings := section.findings[:_MOST_FURTHER_FINDINGS]:
            answers.append(Answer(section.title, " ".join(findings), section.title))
    return Section("", answers, opens_page=True)


def _best(study: Study) -> Iterator[str]:
    standings, dimensions = study.standings, study.dimensions
    verdict = dimensions.each({d: views.verdict(it.leaders) for d, it in standings.items()})
    starts_with_a_name = len(next(iter(standings.values())).leaders) == 1
    yield f"{verdict if starts_with_a_name else capitalised(verdict)}."
    roles = [f"The single best solver (SBS) by mean {study.measure}", "Next"]
    for place, role in enumerate(roles):
        scores = {dimension: it.scores.iloc[:, place] for dimension, it in standings.items()}
        means = {d: (f"{it.name}, with", amount(it.mean())) for d, it in scores.items()}
        yield f"{role} is {'; '.join(dimensions.clauses(means))}."
    yield from _absent(study)


def _absent(study: Study) -> Iterator[str]:
    """Say which optimizers and problems take no part in the comparison."""
    standings = study.standings
    if names := sorted({name for it in standings.values() for name in it.unfinished}):
        yield f"This leaves out {some_of(names)}, which ran on only some of the problems."
    counts = {d: "none" for d in study.dimensions.every if d not in standings} | {
        dimension: f"{len(it.scores):,} of {len(it.families):,}"
        for dimension, it in standings.items()
        if len(it.scores) < len(it.families)
    }
    if counts:
        yield f"Only the problems that have every result count: {study.dimensions.each(counts)}."


def _perfect_choice(study: Study) -> Iterator[str]:
    gaps = study.dimensions.each({d: amount(it.gap) for d, it in study.standings.items()})
    yield f"{gaps}. This gap over the SBS in mean {study.measure} includes any luck of the runs."
    gains = {
        dimension: with_interval(row["gain"], row["gain_low"], row["gain_high"])
        for dimension, row in study.held_out_gains.items()
    }
    if gains:
        yield f"On held-out runs the gain is {study.dimensions.each(gains)}."


def _beats(study: Study) -> Iterator[str]:
    if not study.trials:
        yield _NOTHING_UNSEEN
        return
    yield _verdicts(study, {dimension: _verdict(it) for dimension, it in study.trials.items()})
    sbs = study.dimensions.each({d: study.standings[d].sbs for d in study.trials})
    leads = pd.concat(it.results["lead"] for it in study.trials.values())
    if len(leads) == 1:
        yield f"The only selector is compared with always running {sbs}, on unseen problems."
    elif (leads < 0).all():
        yield f"On unseen problems all {len(leads):,} selectors do worse than always running {sbs}."
    else:
        ahead = f"{(leads > 0).sum():,} of {len(leads):,} selectors"
        yield f"On unseen problems {ahead} did better than always running {sbs}."
    yield from study.dimensions.sentences(
        {
            dimension: (
                f"Trained on {name_kinds([it.first])}, a selector scores",
                lead_text(it.lead),
            )
            for dimension, it in study.trials.items()
        }
    )
    if any(it.lead.is_positive and not it.beats_sbs for it in study.trials.values()):
        yield "A narrow lead can be chance, as it is the highest of several kinds of training set."


def _verdicts(study: Study, verdicts: Mapping[int, str]) -> str:
    everywhere = {d: verdicts.get(d, "unknown") for d in study.dimensions.every}
    return f"{capitalised(study.dimensions.each(everywhere))}."


def _verdict(trials: Trials) -> str:
    if trials.beats_sbs:
        return "yes"
    none_is_ahead = (trials.results.groupby(KIND)["lead"].mean() <= 0).all()
    return "no" if none_is_ahead and trials.lead.high <= 0 else "undecided"


def _portfolio(study: Study) -> Iterator[str]:
    standings = study.standings
    portfolio = next(iter(standings.values())).portfolio
    others = sorted({name for it in standings.values() for name in it.scores} - set(portfolio))
    yield f"A portfolio of {'' if others else 'all '}{counted(len(portfolio), 'optimizer')}."
    if others:
        yield _why_left_out(study, portfolio, others)
    if others or any(it.portfolio_sbs != it.sbs for it in standings.values()):
        each = study.dimensions.each
        names = each({d: it.portfolio_sbs for d, it in standings.items()})
        tied = {d: some_of(it.portfolio_ties) for d, it in standings.items() if it.portfolio_ties}
        doubt = f" (not clearly ahead of {each(tied)})" if tied else ""
        gaps = each({d: amount(it.portfolio_gap) for d, it in standings.items()})
        yield f"The portfolio's SBS is {names}{doubt}, and the portfolio's gap is {gaps}."


def _why_left_out(study: Study, portfolio: list[str], others: list[str]) -> str:
    if study.is_portfolio_listed:
        return f"The setting modeling.portfolio leaves out {some_of(others)}."
    if study.is_portfolio_searched:
        return f"A search chose {joined(portfolio)}, on problems that then test no selector."
    if others == [_LEFT_OUT_BY_THE_PAPER]:
        return (
            f"As in the paper, {others[0]} is left out: there it won so often that little was left "
            "to choose."
        )
    return f"It lacks {some_of(others)}."


def _training_set(study: Study) -> Iterator[str]:
    if not study.trials:
        yield _NOTHING_UNSEEN
        return
    yield _verdicts(study, {d: _training_verdict(it) for d, it in study.trials.items()})
    reasons = {d: _training_reason(it) for d, it in study.trials.items()}
    yield from study.dimensions.sentences(reasons)
    if tied := {d: name_kinds(it.leaders[1:]) for d, it in study.trials.items() if it.leaders[1:]}:
        yield f"Not clearly behind the leading kind are {study.dimensions.each(tied)}."
    results = pd.concat(it.results for it in study.trials.values())
    if len(closed := results.loc[results["method"] == "bbob", "closed"].dropna()):
        ahead = f"{(closed > 0).sum()} of {counted(len(closed), 'selector')}"
        yield f"Trained on BBOB alone, {ahead} beat the portfolio's SBS."


def _training_verdict(trials: Trials) -> str:
    if not trials.closed:
        return "none is needed"
    if len(trials.closed) == 1:
        return "no two kinds can be compared"
    if all(shares.max() <= 0 for shares in trials.closed.values()):
        return "none of these"
    is_decided = not trials.leaders[1:] and trials.closed[trials.first].mean() > 0
    return name_kinds([trials.first]) if is_decided else "undecided"


def _training_reason(trials: Trials) -> tuple[str, str]:
    """Return the start of a sentence, and the value that ends it."""
    if not trials.closed:
        return "On unseen problems the portfolio has", "no gap"
    name, share = name_kinds([trials.first]), trials.closed[trials.first].mean()
    if len(trials.closed) == 1:
        return f"Of the portfolio's gap, {name} close", percent(share)
    if share <= 0:
        return f"No kind beats the portfolio's SBS on average: {name} close", percent(share)
    return f"{capitalised(name)} close the most of the portfolio's gap,", percent(share)
