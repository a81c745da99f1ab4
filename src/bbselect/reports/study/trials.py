"""Set the selectors against the SBS, and their training sets against each other.

A kind of training set is a method and a size. Its repetitions give one selector each, and each
selector is tried on the problems that it has not seen.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from bbselect.assessment.leaders import Mean, unpaired_leaders
from bbselect.errors import InputError
from bbselect.problems.table import KEY
from bbselect.reports.study.crowding import without_crowded
from bbselect.reports.study.standings import Standings
from bbselect.reports.wording import display_name, joined
from bbselect.selection.base import Selector
from bbselect.selection.gap import achieved, gap_closed
from bbselect.selection.instances import SET_KEY, UNSEEN, SetLabel
from bbselect.selection.rounds.choice import ROUNDS

Kind = tuple[str, int]
KIND = ["method", "size"]

_LEVEL = 0.05


@dataclass(frozen=True)
class Trials:
    """How the selectors of one dimension do on their unseen problems.

    Attributes:
        results: Has a row for each selector, with its `method` and `size`, its `lead` over the SBS
            of all optimizers, and the share of the portfolio's gap that it has `closed`.
        first: The kind of training set whose selectors close the most on average.
        lead: The lead of those selectors over the SBS of all optimizers.
    """

    results: pd.DataFrame
    first: Kind
    lead: Mean

    @cached_property
    def closed(self) -> dict[Kind, pd.Series]:
        """The shares of each kind's selectors, without those that had no gap to close."""
        return dict(list(self.results.dropna(subset="closed").groupby(KIND)["closed"]))

    @property
    def beats_sbs(self) -> bool:
        """Whether the lead holds under Bonferroni's correction, as any kind could come first."""
        kinds = self.results.groupby(KIND).ngroups
        return self.lead.is_positive and self.lead.p_value < _LEVEL / kinds

    @property
    def leaders(self) -> list[Kind]:
        """The first kind, and those that it is not shown to beat."""
        return unpaired_leaders(self.closed) if self.closed else []


def name_kinds(kinds: Iterable[Kind]) -> str:
    """Name kinds of training set, as in "random sets of 24 or 120 and greedy sets of 120"."""
    sizes = defaultdict(list)
    for method, size in kinds:
        sizes[method].append(size)
    counts = {method: joined(map("{:,}".format, sorted(it)), "or") for method, it in sizes.items()}
    return joined(
        f"sets of {text} from rounds" if it == ROUNDS else f"{display_name(it)} sets of {text}"
        for it, text in counts.items()
    )


def try_selectors(
    standings: Mapping[int, Standings],
    selectors: Mapping[SetLabel, Selector],
    instance_sets: pd.DataFrame,
    features: pd.DataFrame,
    portfolio_aocc: pd.DataFrame,
    scores: pd.DataFrame,
    crowded: pd.DataFrame,
    reserved: pd.DataFrame | None = None,
) -> dict[int, Trials]:
    """Return the trials of each dimension in which some selector has an unseen problem.

    `scores` is the table `gap_closed`. It holds means only, so the selectors of the first kind
    choose again, which tells how their lead varies over the problems. The `reserved` problems have
    chosen the portfolio, and so test no selector.
    """
    tests = without_crowded(scores[scores["test_method"] == UNSEEN], crowded)
    labels = ["dimension", *(f"train_{part}" for part in SET_KEY[1:])]
    members = instance_sets.groupby(SET_KEY)["problem"]
    trials = {}
    for dimension, rows in tests.groupby("dimension"):
        field = standings[dimension]
        aocc = portfolio_aocc.set_index(KEY).loc[dimension]
        means = rows.set_index(labels).rename_axis(SET_KEY)
        spent = [] if reserved is None else reserved["problem"][reserved["dimension"] == dimension]
        unseen = {
            label: _unseen(field, [*members.get_group(label), *spent]) for label in means.index
        }
        if means["test_size"].tolist() != [len(names) for names in unseen.values()]:
            raise InputError(
                "The stored gap_closed tests the selectors on other problems than this version "
                "does. Run with --pipelines modeling,reporting"
            )
        results = _results(field, means, unseen)
        merit = "closed" if results["closed"].notna().any() else "lead"
        first = results.groupby(KIND)[merit].mean().idxmax()
        points = features.set_index(KEY).loc[dimension]
        reached = [
            pd.Series(achieved(aocc.loc[names], selectors[label].select(points.loc[names])), names)
            for label, names in unseen.items()
            if label[1:3] == first
        ]
        trials[dimension] = Trials(results, first, _lead(field, reached))
    return trials


def _unseen(standings: Standings, used: list[str]) -> pd.Index:
    """Return the problems that the table `gap_closed` counts as unseen once these are used."""
    families = standings.families
    is_new = ~families.isin(families[families.index.isin(used)])
    return standings.scores.index.intersection(families.index[is_new])


def _results(
    standings: Standings, means: pd.DataFrame, unseen: Mapping[SetLabel, pd.Index]
) -> pd.DataFrame:
    """Count from the same two optimizers for every selector, whatever `modeling.sbs` says."""
    both = standings.scores[[standings.sbs, standings.portfolio_sbs]]
    sbs, start = np.array([both.loc[names].mean() for names in unseen.values()]).T
    selector, vbs = means["selector_aocc"].to_numpy(), means["vbs_aocc"].to_numpy()
    for same in (sbs, start):  # a selector that always picks one of them differs only by rounding
        selector = np.where(np.isclose(selector, same, rtol=1e-12, atol=0), same, selector)
    columns = {"lead": selector - sbs, "closed": gap_closed(selector, start, vbs)}
    return pd.DataFrame(columns, means.index).reset_index()


def _lead(standings: Standings, reached: list[pd.Series]) -> Mean:
    """Average the selectors' leads over the SBS, which vary with problems and training sets."""
    leads = pd.concat(reached, axis=1).sub(standings.scores[standings.sbs], axis=0)
    over_problems = standings.mean(leads.mean(axis=1).dropna())
    if len(reached) == 1:
        return over_problems
    # Subtracting a mean of zero adds its variance.
    return Mean.of(leads.mean()) - replace(over_problems, value=0.0)
