"""Find the features that set the problems that an optimizer wins apart from the others."""

from dataclasses import dataclass

import pandas as pd

from bbselect.assessment.leaders import Mean

FEWEST_WINS = 5  # on different functions

_MOST_MARKS = 2
_LEAST_AUC = 0.6  # among thousands of problems, far weaker marks would still be significant
_MOST_CORRELATED = 0.7  # a second mark should say something new
_LEVEL = 0.05


@dataclass(frozen=True)
class Mark:
    """`auc` is the chance that a win lies further to that side than another problem does."""

    feature: str
    side: str  # "high" or "low"
    auc: float


def find_marks(
    features: pd.DataFrame, wins: pd.DataFrame, families: pd.Series
) -> dict[str, list[Mark]]:
    """Return the strongest marks of each optimizer. The three tables have the same rows.

    The covariance of a mark's ranks with the wins must differ from 0, with Bonferroni's correction
    for the number of features. The problems with one label in `families` count as one observation.
    """
    ranks = features.rank() / len(features)
    return {name: _marks(ranks, is_won, families) for name, is_won in wins.items()}


def _marks(ranks: pd.DataFrame, is_won: pd.Series, families: pd.Series) -> list[Mark]:
    if min(families[is_won].nunique(), families[~is_won].nunique()) < FEWEST_WINS:
        return []
    # The difference of the mean ranks, as a share of all problems, is the AUC minus a half.
    shifts = ranks[is_won].mean() - ranks[~is_won].mean()
    candidates = shifts[shifts.abs() >= _LEAST_AUC - 0.5].sort_values(key=abs, ascending=False)
    marks: list[Mark] = []
    for feature, shift in candidates.items():
        if any(abs(ranks[feature].corr(ranks[it.feature])) > _MOST_CORRELATED for it in marks):
            continue
        products = (is_won - is_won.mean()) * (ranks[feature] - ranks[feature].mean())
        if Mean.of(products, families).p_value < _LEVEL / ranks.shape[1]:
            marks.append(Mark(feature, "high" if shift > 0 else "low", 0.5 + abs(shift)))
        if len(marks) == _MOST_MARKS:
            break
    return marks
