"""Recognises rows that sum up the others, such as a spreadsheet's total, by name or by value."""

from collections.abc import Hashable, Iterator
from math import comb

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Floats

_SUMMARY_NAME = (
    r"(.+ )?(sub-?)?totals?|sums?|summary|overall|(geo(metric)? ?|arithmetic )?means?"
    r"|(grand |overall )?(averages?|avg)|std?\.? ?(dev)?|standard deviation|variance"
    r"|summe|gesamt(summe|ergebnis)?|mittelwert|durchschnitt|moyenne|somme|promedio"
)
# A problem may well have one of these names, so the row's numbers must bear the name out.
_STATISTIC_OF_NAME = {
    **{"min": "min", "minimum": "min", "max": "max", "maximum": "max"},
    **{"median": "median", "count": "count", "sd": "std", "var": "var"},
}
_MOST_ROWS_AT_AN_END = 10  # of a block of summaries, in which each would distort the next
_FEWEST_OTHER_ROWS = 5
_FALSE_ALARMS = 1e-4  # the chance that an ordinary row of a table agrees so well with a statistic
_SAME_COLUMN = 0.99  # columns that correlate this strongly are one piece of evidence


def find_summary(numbers: pd.DataFrame, labels: pd.Series) -> tuple[Hashable, str] | None:
    """The index of a summary row and how it gives itself away, or None if there is no such row."""
    names = labels.str.casefold().str.replace(r"\(.*\)", "", regex=True).str.strip(" :.*=-_#")
    for row in np.flatnonzero(names.str.fullmatch(_SUMMARY_NAME, na=False)).tolist():
        return numbers.index[row], f"it is called {labels.iloc[row]!r}"
    numbers = numbers.where(np.isfinite(numbers)).dropna(axis=1, how="all")
    values = numbers.to_numpy(float)
    slack = _rounding_error(values)
    is_named = names.isin(_STATISTIC_OF_NAME).to_numpy()
    for row in np.flatnonzero(is_named).tolist() if values.size else []:
        statistic = numbers[~is_named].agg(_STATISTIC_OF_NAME[names.iloc[row]]).to_numpy()
        agrees = np.abs(values[row] - statistic) <= slack[row]
        if 2 * agrees.sum() > np.isfinite(values[row]).sum():
            return numbers.index[row], f"it is called {labels.iloc[row]!r}"
    with np.errstate(all="ignore"):  # a column may be empty, constant or huge
        for name, row, is_other, agrees in _agreeing_rows(values, slack):
            if _chance(values[row], slack[row], values[is_other], agrees) < _FALSE_ALARMS:
                return numbers.index[row], f"it holds their {name}"
    return None


def _rounding_error(values: Floats) -> Floats:
    """Half a unit of the last decimal that each number shows, and single precision's error."""
    error = np.zeros_like(values)
    small = np.where(np.abs(values) < 1e15, values, np.nan)
    for decimals in range(8, -1, -1):
        error[small.round(decimals) == small] = 0.5 * 10.0**-decimals
    return error + 1e-6 * np.abs(values)


def _agreeing_rows(values: Floats, slack: Floats) -> Iterator[tuple[str, int, Bools, Bools]]:
    """Rows that equal a statistic of other rows in most columns, with those rows and columns."""
    rows = np.arange(len(values))
    is_filled = ~np.isnan(values)
    terms = np.stack([is_filled, np.nan_to_num(values), np.nan_to_num(values) ** 2])
    bodies = [rows >= 0]
    for size in range(2, _MOST_ROWS_AT_AN_END + 1):
        bodies += [rows >= size, rows < len(rows) - size]
    for body in bodies:
        if body.sum() <= _FEWEST_OTHER_ROWS:
            continue
        # Each row is held against all the others, and a block at either end against the rest.
        tested = rows if body.all() else rows[~body]
        own_terms = terms if body.all() else 0
        count, total, squares = terms.sum(1, keepdims=True, where=body[:, None]) - own_terms
        deviation = np.sqrt((squares - total**2 / count) / (count - 1))
        statistics = {"sum": total, "mean": total / count, "standard deviation": deviation}
        for name, statistic in statistics.items():
            agrees = np.abs(values[tested] - statistic) <= slack[tested]
            for hit in np.flatnonzero(2 * agrees.sum(axis=1) > is_filled[tested].sum(axis=1)):
                yield name, tested[hit], body & (rows != tested[hit]), agrees[hit]


def _chance(row: Floats, slack: Floats, others: Floats, agrees: Bools) -> float:
    """Roughly how likely it is that some ordinary row agrees in so many columns."""
    table = pd.DataFrame(others)
    # A value that other rows have too, or the centre of a symmetric design, is no evidence.
    is_common = (np.abs(others - row) <= slack).any(axis=0)
    is_central = np.abs(table.median().to_numpy() - row) <= slack
    is_evidence = agrees & ~is_common & ~is_central
    if not is_evidence.any():
        return 1.0
    evidence = table.loc[:, is_evidence]
    is_repeat = np.triu(evidence.corr().abs() > _SAME_COLUMN, 1).any(axis=0)
    chances = np.fmin(1, 2 * slack[is_evidence] / evidence.std().to_numpy())[~is_repeat]
    ways = comb(int(np.isfinite(row).sum()), int(agrees.sum()))
    return float(np.prod(chances) * len(others) * min(ways, 10**100))
