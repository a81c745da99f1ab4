"""Choose the best portfolios on half of the runs, and score them and their members on the rest."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Floats, Ints
from bbselect.assessment.leaders import Mean
from bbselect.selection.complementarity import SEPARATOR
from bbselect.selection.portfolios.evidence import Evidence
from bbselect.selection.portfolios.search import best_portfolios, virtual_best
from bbselect.selection.splits import group_of

LARGEST_SIZE = 10
USUAL_SIZE = 5
FEW_OPTIMIZERS = 20  # with more, the selectors and the figures take only the best portfolio
EVERY_OPTIMIZER = "all"

_PORTFOLIO_COLUMNS = [
    *("dimension", "size", "portfolio", "vbs_aocc", "aocc"),
    *("gain", "gain_low", "gain_high", "held_out"),
]
_MEMBER_COLUMNS = ["dimension", "size", "algorithm", "aocc", "share", "marginal", "shapley"]


def search_portfolios(
    performance: pd.DataFrame, problems: pd.DataFrame | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a row for the best portfolio of each dimension and size, and one for each member.

    Beyond the largest size, one more portfolio holds all optimizers. docs/data.md has the columns.
    With the table of `problems`, an interval counts the instances of a function as one observation.
    """
    portfolios, members = [], []
    for dimension, rows in performance.groupby("dimension"):
        evidence = Evidence.of(rows)
        if evidence.names.empty:
            continue
        groups = _groups(evidence, problems, dimension)
        found = list(best_portfolios(evidence.estimates, LARGEST_SIZE))
        for chosen in found:
            key = {"dimension": dimension, "size": len(chosen)}
            label = SEPARATOR.join(sorted(evidence.names[chosen]))
            portfolios.append(
                key | {"portfolio": label} | _scores(evidence, chosen, found[0], groups)
            )
            members += [key | row for row in _contributions(evidence, chosen)]
        if (count := len(evidence.names)) > LARGEST_SIZE:
            everyone = np.argsort(-evidence.estimates.mean(axis=0), kind="stable")
            key = {"dimension": dimension, "size": count, "portfolio": EVERY_OPTIMIZER}
            portfolios.append(key | _scores(evidence, everyone, found[0], groups))
    return (
        pd.DataFrame(portfolios, columns=_PORTFOLIO_COLUMNS),
        pd.DataFrame(members, columns=_MEMBER_COLUMNS),
    )


def best_over_dimensions(performance: pd.DataFrame, size: int) -> list[str]:
    """Return the best portfolio for all problems together, among those that ran on all of them."""
    parts = [Evidence.of(rows) for _, rows in performance.groupby("dimension")]
    names = reduce(pd.Index.intersection, (part.names for part in parts))
    if names.empty:
        return []
    estimates = np.vstack([part.estimates[:, part.names.get_indexer(names)] for part in parts])
    *_, chosen = best_portfolios(estimates, size)
    return sorted(names[chosen])


def _by_preference(evidence: Evidence, members: Ints) -> tuple[Ints, Floats]:
    """Sort the members on each scored problem by their estimates, and return their scores too."""
    estimates, scores = (
        table[np.ix_(evidence.is_scored, members)]
        for table in (evidence.estimates, evidence.scores)
    )
    order = np.argsort(-estimates, axis=1, kind="stable")
    return order, np.take_along_axis(scores, order, axis=1)


def _groups(evidence: Evidence, problems: pd.DataFrame | None, dimension: int) -> pd.Series | None:
    """Label the scored problems, so that the instances of one function share a label."""
    if problems is None:
        return None
    rows = problems[problems["dimension"] == dimension]
    return pd.Series(group_of(rows), rows["problem"]).loc[evidence.problems[evidence.is_scored]]


def _scores(
    evidence: Evidence, members: Ints, single_best: Ints, groups: pd.Series | None
) -> dict[str, Any]:
    picked, alone = (_by_preference(evidence, it)[1][:, 0] for it in (members, single_best))
    gain = Mean.of(picked - alone, groups)
    return {
        "vbs_aocc": virtual_best(evidence.means[evidence.is_scored], members),
        "aocc": picked.mean(),
        "gain": gain.value,
        "gain_low": gain.low,
        "gain_high": gain.high,
        "held_out": evidence.is_held_out,
    }


def _contributions(evidence: Evidence, members: Ints) -> Iterator[dict[str, Any]]:
    """Say what each member adds, when a portfolio uses the member that it prefers on a problem.

    The Shapley value needs no sum over subsets. A subset's score is the sum of the steps from each
    place in the order of preference to the next, starting at its first member. So the step after
    place j is earned by any of the first j members, and they share it equally.

    The last step ends at the score of an empty portfolio. That is 0, or the worst optimizer's score
    on the problem if it is lower, so that negative scores do not make every member look harmful.
    """
    order, scores = _by_preference(evidence, members)
    empty = evidence.scores[evidence.is_scored].min(axis=1, keepdims=True, initial=0.0)
    steps = -np.diff(scores, axis=1, append=empty)
    shares = steps / np.arange(1, len(members) + 1)
    shapley = np.cumsum(shares[:, ::-1], axis=1)[:, ::-1]
    for place, member in enumerate(members):
        is_picked = order[:, 0] == place
        yield {
            "algorithm": evidence.names[member],
            "aocc": scores[order == place].mean(),
            "share": is_picked.mean(),
            "marginal": (steps[:, 0] * is_picked).mean(),
            "shapley": shapley[order == place].mean(),
        }
