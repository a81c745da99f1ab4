"""Decides which column of a sample is the value, and which are coordinates.

A column with a usual name, or else the last, is the value, and the others are coordinates. The data
must bear that out: the coordinates of a designed sample are spread evenly and independently, and
its value is not. Otherwise the user is asked to name the columns.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.formats.user_tables import UNNAMED, find_column, is_row_number, loose_numbers

_VALUE_NAMES = {"f", "f(x)", "fx", "value", "objective", "fitness", "loss", "cost", "y"}
_TIMING = re.compile(r"time|wall|cpu|elapsed|duration|(\b|_)(t|ms|secs?|seconds)(\b|_)", re.I)
_NUMBERED_COORDINATE = re.compile(r"x[ _\[(]?\d+[\])]?", re.I)
_FEWEST_ROWS_OF_A_COUNTER = 3
_FEWEST_ROWS_TO_JUDGE = 12
_BINS = 5

# Chance exceeds these limits once in 10,000, 1,000 and 100,000 times.
_UNEVEN = 18.4  # chi-squared with 2 degrees of freedom
_DEPENDENT = 18.5  # chi-squared with _BINS - 1 degrees of freedom
_CORRELATED = 4.4  # standard normal


def choose_columns(
    table: pd.DataFrame,
    value: str | None,
    coordinates: Sequence[str] | None,
    check_layout: bool = True,
) -> tuple[list[str], str]:
    """Return the coordinates and the value, finding those that the user has not named."""
    given = find_column(table, value) if value else None
    named = [find_column(table, name) for name in coordinates or ()]
    others = [
        name for name in table if name == given or not (name in named or _labels_rows(table[name]))
    ]
    value = given or (_value_column(table, others, bool(named)) if others else None)
    names = named or [name for name in others if name != value]
    if value is None or not names or len({*names, value}) <= len(names):
        raise InputError(
            f"{table.attrs['source']} needs distinct columns for the coordinates and the value."
        )
    if named:
        return names, value
    are_numbered = all(map(_is_numbered, names))
    if check_layout and not (are_numbered and (given or value.casefold() in _VALUE_NAMES)):
        _check_layout(table, others, value, is_value_given=bool(given))
    if are_numbered:
        names.sort(key=lambda name: int(re.sub(r"\D", "", name)))
    return names, value


def _value_column(table: pd.DataFrame, columns: list[str], coordinates_are_named: bool) -> str:
    usual = _VALUE_NAMES - {"y"} if "x" in map(str.casefold, columns) else _VALUE_NAMES
    candidates = [name for name in columns if name.casefold() in usual]
    unnumbered = [name for name in columns if not _is_numbered(name)]
    if columns[-1] in candidates:
        return columns[-1]
    candidates = candidates or (
        unnumbered if coordinates_are_named or len(unnumbered) == 1 else columns[-1:]
    )
    if len(candidates) != 1:
        raise _ask(table, f"the value could be {' or '.join(map(repr, candidates or columns))}")
    return candidates[0]


def _check_layout(
    table: pd.DataFrame, columns: list[str], value: str, is_value_given: bool
) -> None:
    numbers = loose_numbers(table[columns]).reset_index(drop=True)
    numbers = numbers.where(np.isfinite(numbers))
    values, points = numbers[value], numbers.drop(columns=value)
    for name in points.columns[points.isna().all()] if len(table) else []:
        raise _ask(table, f"{name!r} holds no numbers, so it cannot be a coordinate")
    if len(table) < _FEWEST_ROWS_TO_JUDGE:
        return
    points = points.loc[:, points.nunique() > 1]
    # An optimizer's trace has no even column, so its spread says nothing about its layout.
    even = [name for name in points if _is_even(points[name])]
    correlations = points[even].corr("spearman").abs() * np.sqrt(len(table))
    for name in (name for name in points if not _is_numbered(name)):
        related = [o for o in even if name in even and correlations.at[name, o] > _CORRELATED]
        if is_row_number(points[name]):
            doubt = "seems to number the rows"
        elif even and name not in even:
            doubt = f"is not spread evenly, as {even[0]!r} is"
        elif others := [other for other in related if other != name]:
            doubt = f"is correlated with {others[0]!r}"
        elif (sign := _sign_of_a_record(points[name], columns, value)) and not (
            even and _depends_on(values, points[name])
        ):
            doubt = f"{sign}, and has no evident effect on {value!r}"
        else:
            continue
        raise _ask(table, f"{name!r} may be no coordinate: it {doubt}")
    if is_value_given or (value == columns[-1] and value.casefold() in _VALUE_NAMES):
        return
    if _TIMING.search(value):
        raise _ask(table, f"{value!r} may not be the value: it is named like a timing")
    if _is_even(values) and not any(_depends_on(values, points[name]) for name in points):
        raise _ask(table, f"{value!r} may not be the value: it is spread evenly, like a coordinate")


def _sign_of_a_record(column: pd.Series, columns: list[str], value: str) -> str | None:
    """Say why a column might only record something about each evaluation, such as its worker."""
    name = str(column.name)
    signs = {
        "is named like a timing": _TIMING.search(name),
        "is in order": column.is_monotonic_increasing or column.is_monotonic_decreasing,
        "holds whole numbers": (column % 1 == 0).all(),
        "has no name": name.startswith(UNNAMED),
        "comes after the value": 0 < columns.index(value) < columns.index(name),
        "is not numbered as the others are": sum(map(_is_numbered, columns)) > 1,
    }
    return next((sign for sign, applies in signs.items() if applies), None)


def _is_even(column: pd.Series) -> bool:
    """Neyman's smooth test: whether the mean and variance are those of a uniform distribution."""
    if (levels := column.nunique()) < 2:
        return False
    shares = ((column - column.min()) / (column.max() - column.min())).dropna()
    centred = (2 * shares - 1) * (levels - 1) / levels  # a grid's levels are the centres of cells
    misfit = 3 * centred.mean() ** 2 + 5 * (1.5 * (centred**2).mean() - 0.5) ** 2
    return bool(len(centred) * misfit < _UNEVEN)


def _depends_on(values: pd.Series, column: pd.Series) -> bool:
    """The Kruskal-Wallis test: whether the values' ranks differ between slices of a column."""
    ranks = values.rank()
    slice_means = ranks.groupby(np.ceil(_BINS * column.rank(pct=True))).transform("mean")
    return bool(slice_means.var() * ranks.count() > _DEPENDENT * ranks.var())


def _labels_rows(column: pd.Series) -> bool:
    """Whether a column plainly labels the rows: it counts up by one, or is a saved index."""
    name = str(column.name)
    if _is_numbered(name) or name.casefold() in _VALUE_NAMES:
        return False
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    if len(column) >= _FEWEST_ROWS_OF_A_COUNTER and (np.diff(numbers) == 1).all():
        return True
    has_fractions = column.astype(str).str.fullmatch(r"[+-]?\d*[.,]0*[1-9].*").any()
    return (name.startswith(UNNAMED) or name.casefold() in ("id", "index")) and not has_fractions


def _is_numbered(name: str) -> bool:
    return bool(_NUMBERED_COORDINATE.fullmatch(name))


def _ask(table: pd.DataFrame, doubt: str) -> InputError:
    return InputError(
        f"In {table.attrs['source']}, {doubt}. Name the value with --value and each coordinate "
        "with -x (`value=` and `coordinates=` of `recommend_from_sample`), or keep only columns "
        f"named x1, x2, ... and y. The columns are {listing(map(repr, table.columns), 24)}."
    )
