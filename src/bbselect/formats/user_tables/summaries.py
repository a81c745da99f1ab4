"""Recognises rows that hold a statistic of the other rows, such as a spreadsheet's total.

The numbers decide, and a name such as "Total" only lowers the evidence that is needed. To find
columns that hold a statistic of the other columns, pass the transposed table.
"""

import warnings
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from math import comb, log
from typing import Any

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Floats


def _geometric_mean(values: Floats, shift: float) -> Floats:
    return np.exp(np.nanmean(np.log(values + shift), axis=0)) - shift


_STATISTICS: list[tuple[str, Callable[[Floats], Any]]] = [
    ("sum", partial(np.nansum, axis=0)),
    ("mean", partial(np.nanmean, axis=0)),
    ("median", partial(np.nanmedian, axis=0)),
    ("minimum", partial(np.nanmin, axis=0)),
    ("maximum", partial(np.nanmax, axis=0)),
    ("standard deviation", partial(np.nanstd, axis=0, ddof=1)),
    ("standard deviation", partial(np.nanstd, axis=0)),
    ("variance", partial(np.nanvar, axis=0, ddof=1)),
    ("count", lambda values: np.isfinite(values).sum(axis=0)),
    ("geometric mean", partial(_geometric_mean, shift=0)),
    *(("shifted geometric mean", partial(_geometric_mean, shift=10**n)) for n in range(4)),
]
_LABELS = {
    "sum": r"(.+ )?(sub-?)?totals?|sums?",
    "mean": r"(grand |overall )?(means?|averages?|avg)",
    "median": "median",
    "minimum": "min(imum)?",
    "maximum": "max(imum)?",
    "standard deviation": r"sd|std?\.? ?(dev)?|standard deviation",
    "count": "count",
}
_ORDER_STATISTICS = {"median", "minimum", "maximum"}
_OUTDATED = 0.1  # a labelled summary may be this far off, since rows may have been edited later
_LARGEST_BLOCK = 10  # This many summary rows at one end of a table are tested together.
_FEWEST_CELLS = 20  # in a smaller table, only a labelled row can be recognised
_FALSE_ALARMS = 1e-6  # the chance of so close an agreement, for each of the many statistics tried
_FEWEST_ROWS_OF_A_PATTERN = 10  # Fewer rows may correlate, or be in order, by chance.
_MOST_EVIDENCE = 200  # At most this many columns are weighed as evidence.


def find_summaries(numbers: pd.DataFrame, labels: pd.Series) -> dict[Hashable, str]:
    """Return the index of each summary row, in the table's order, with the statistic it holds."""
    values = numbers.where(np.isfinite(numbers)).dropna(axis=1, how="all").to_numpy(float)
    if not values.size:
        return {}
    slack = _rounding_error(values)
    # A column may be empty, constant, negative or huge, and then simply agrees with nothing.
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        found = dict(_labelled_summaries(values, slack, labels))
        found |= dict(_unlabelled_summaries(values, slack))
    return {numbers.index[row]: found[row] for row in sorted(found)}


def is_row_number(numbers: pd.Series) -> bool:
    """Tell whether a column numbers the rows, even if they were since sorted or some deleted."""
    if len(numbers) < _FEWEST_ROWS_OF_A_PATTERN or not (numbers % 1 == 0).all():
        return False
    return bool(
        numbers.is_unique and (np.ptp(numbers) < 2 * len(numbers) or np.diff(numbers).min() == 1)
    )


def _rounding_error(values: Floats) -> Floats:
    """Return half a unit of each number's last decimal, plus the error of single precision."""
    error = np.zeros_like(values)
    small = np.where(np.abs(values) < 1e15, values, np.nan)
    for decimals in range(8, -1, -1):
        error[small.round(decimals) == small] = 0.5 * 10.0**-decimals
    return error + 1e-6 * np.abs(values)


def _labelled_summaries(
    values: Floats, slack: Floats, labels: pd.Series
) -> Iterator[tuple[int, str]]:
    """Yield the rows that are named after a statistic and roughly hold it in most columns."""
    names = labels.str.casefold().str.replace(r"\(.*\)", "", regex=True).str.strip(" :.*=-_#")
    named = {
        row: name
        for name, words in _LABELS.items()
        for row in np.flatnonzero(names.str.fullmatch(words, na=False)).tolist()
    }
    rows = np.arange(len(values))
    is_plain = ~np.isin(rows, list(named))
    for row, name in named.items():
        # A subtotal covers only the rows since the one before it.
        previous = max((r for r in named if r < row and named[r] == name), default=-1)
        for is_covered in (is_plain, is_plain & (previous < rows) & (rows < row)):
            if len(others := values[is_covered]) < 2:
                continue
            statistic = dict(reversed(_STATISTICS))[name](others)
            lower, median, upper = np.nanquantile(others, [0.25, 0.5, 0.75], axis=0)
            scale = np.maximum(np.abs(statistic - median), upper - lower)
            agrees = np.abs(values[row] - statistic) <= slack[row] + _OUTDATED * scale
            if name == "sum" and len(others) >= _FEWEST_ROWS_OF_A_PATTERN:
                # A total stays far above every row, however many rows were deleted since.
                agrees |= values[row] > 2 * np.nanmax(np.abs(others), axis=0)
            if 2 * agrees.sum() > np.isfinite(values[row]).sum():
                yield row, name


def _unlabelled_summaries(values: Floats, slack: Floats) -> Iterator[tuple[int, str]]:
    """Yield the rows that agree with a statistic of other rows better than chance would allow."""
    filled = np.isfinite(values).sum(axis=1)
    for rows in _suspects(values):
        others = np.delete(values, rows, axis=0)
        if len(others) < 2 or others.size < _FEWEST_CELLS:
            continue
        unexplained = list(rows)
        for name, statistic in _STATISTICS:
            expected = statistic(others)
            for row in list(unexplained):
                agrees = np.abs(values[row] - expected) <= slack[row]
                # A good optimizer often ties with the best of the others, but not always.
                least = filled[row] - 1 if name in _ORDER_STATISTICS else 0
                if agrees.sum() >= max(least, filled[row] // 2 + 1) and _is_beyond_chance(
                    values[row], slack[row], others, agrees
                ):
                    unexplained.remove(row)
                    yield row, name


def _suspects(values: Floats) -> list[range]:
    """Return blocks of rows at either end, and the single row that is nearest to each statistic."""
    count = len(values)
    singles = set(range(count))
    if count > len(_STATISTICS):
        scale = np.nanstd(values, axis=0)
        misfits = (np.abs(values - statistic(values)) / scale for _, statistic in _STATISTICS)
        typical = (np.nanmean(np.sqrt(misfit), axis=1) for misfit in misfits)
        singles = {int(np.nan_to_num(misfit, nan=np.inf).argmin()) for misfit in typical}
    sizes = range(1, min(_LARGEST_BLOCK + 1, count))
    return [
        *(range(size) for size in sizes),
        *(range(count - size, count) for size in sizes),
        *(range(row, row + 1) for row in singles),
    ]


def _is_beyond_chance(row: Floats, slack: Floats, others: Floats, agrees: Bools) -> bool:
    """Tell whether a row matches a statistic too closely, in too many columns, to be chance."""
    distances = np.abs(others - row)
    if (distances <= slack)[:, agrees].all(axis=1).any():  # it merely repeats another row
        return False
    columns = np.flatnonzero(np.isfinite(row))[:_MOST_EVIDENCE]
    ways = comb(len(columns), int(agrees[columns].sum()))
    columns = columns[agrees[columns]]
    row, slack, distances = row[columns], slack[columns], distances[:, columns]
    table = pd.DataFrame(others[:, columns])
    # The chance in one column follows from how densely the other rows lie around the value.
    neighbours = min(3, len(others))
    ties = (distances <= slack).sum(axis=0)
    reach = np.sort(distances, axis=0)[neighbours - 1]
    chances = np.fmin(1, np.where(ties > 1, ties, neighbours * slack / reach) / len(others))
    # A recurring value, such as a time-out, and the centre of a symmetric design prove nothing.
    is_evidence = ~pd.Series(row).duplicated().to_numpy()
    if len(others) > 2:
        is_evidence &= ((table.mean() - table.median()).abs() > slack).to_numpy()
    if len(others) >= _FEWEST_ROWS_OF_A_PATTERN:
        # A column says less the more closely it follows an earlier one.
        correlations = np.triu(table.corr("spearman").fillna(0) ** 2, 1).max(axis=0)
        chances = np.fmin(1, chances / np.sqrt(1 - correlations))
    log_chance = np.log(chances[is_evidence]).sum() + log(ways * len(others))
    return bool(log_chance < log(_FALSE_ALARMS))
