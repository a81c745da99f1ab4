"""Which column of a sample is the value, and which are coordinates.

Only a plain layout is read unasked. Where a column could be either, or neither, the user is asked.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.formats.user_tables import UNNAMED, find_column, numeric_columns

_VALUE_SYMBOLS = {"f", "f(x)", "fx", "y"}  # these name parameters too, as F does in DE
_VALUE_WORDS = {"value", "objective", "fitness", "loss", "cost"}
_RESULT_WORDS = {
    *_VALUE_WORDS,
    *("result", "output", "score", "error", "err", "accuracy", "acc", "rmse", "mse", "best"),
}
_TIMING_WORDS = {
    *("time", "timestamp", "runtime", "walltime", "cputime", "elapsed", "duration"),
    *("seconds", "secs", "sec", "ms", "minutes", "hours"),
}
_COUNTER_WORDS = {
    *("id", "index", "idx", "row", "no", "nr", "run", "trial", "seed", "rep", "repetition"),
    *("iter", "iteration", "gen", "generation", "eval", "evals", "evaluation", "evaluations"),
}
_NUMBERED_COORDINATE = re.compile(r"x[ _\[(]?\d+[\])]?", re.IGNORECASE)
_FEWEST_ROWS_OF_A_COUNTER = 3
_FEWEST_ROWS_OF_A_PATTERN = 12  # fewer can be in order by chance


def choose_columns(
    table: pd.DataFrame, value: str | None, coordinates: Sequence[str] | None
) -> tuple[list[str], str]:
    """The coordinates and the value: those that the user names, and the others from the layout."""
    value = find_column(table, value) if value else None
    named = [find_column(table, name) for name in coordinates or ()]
    others = [
        name for name in table if name == value or not (name in named or _numbers_rows(table[name]))
    ]
    if others and value is None:
        value = _value_column(table, others, coordinates_are_named=bool(named))
    names = named or [name for name in others if name != value]
    if value is None or not names or len({*names, value}) <= len(names):
        raise InputError(
            f"{table.attrs['source']} needs distinct columns for the coordinates and the value."
        )
    if not named:
        _check_coordinates(table, others, value)
        if all(map(_is_numbered, names)):
            names.sort(key=lambda name: int(re.sub(r"\D", "", name)))
    return names, value


def _value_column(table: pd.DataFrame, columns: list[str], coordinates_are_named: bool) -> str:
    unnumbered = [name for name in columns if not _is_numbered(name)]
    if not unnumbered and not coordinates_are_named:
        raise _ask(table, "every column is named as a coordinate, so the value may be missing")
    if len(unnumbered) == 1:
        return unnumbered[0]
    value_names = _VALUE_SYMBOLS | _VALUE_WORDS
    if "x" in map(str.casefold, columns):  # then y is the second coordinate, unless it comes last
        value_names -= {"y"}
    candidates = [name for name in columns if name.casefold() in value_names]
    last = columns[-1]
    if not candidates and not _words(last) & (_TIMING_WORDS | _COUNTER_WORDS):
        return last
    are_coordinates_known = coordinates_are_named or len(unnumbered) < len(columns)
    if len(candidates) == 1 and (
        candidates[0] == last or candidates[0].casefold() in _VALUE_WORDS or are_coordinates_known
    ):
        return candidates[0]
    rivals = dict.fromkeys([*(candidates or columns[-2:]), last])
    raise _ask(table, f"the value could be {' or '.join(map(repr, rivals))}")


def _check_coordinates(table: pd.DataFrame, columns: list[str], value: str) -> None:
    names = [name for name in columns if name != value]
    for name in names:
        if len(table) and not table[name].astype(str).str.contains(r"\d").any():
            raise _ask(table, f"{name!r} holds no numbers, so it cannot be a coordinate")
    numbers = numeric_columns(table, names)
    place = columns.index(value)
    for name in names:
        if _is_numbered(name):
            continue
        if _words(name) & _TIMING_WORDS:
            doubt = "may be a timing"
        elif _words(name) & _COUNTER_WORDS or _looks_like_a_counter(numbers[name]):
            doubt = "may be a counter"
        elif _words(name) & _RESULT_WORDS:
            doubt = "may be a result"
        elif name.startswith(UNNAMED):
            doubt = "has no name"
        elif 0 < place < columns.index(name):
            doubt = f"comes after the value, {value!r}"
        elif sum(map(_is_numbered, names)) > 1:
            doubt = "is not numbered as the others are"
        else:
            continue
        raise _ask(table, f"it is unclear whether {name!r} is a coordinate, since it {doubt}")


def _numbers_rows(column: pd.Series) -> bool:
    """Whether a column plainly labels the rows: it counts up by one, or is a saved index."""
    name = str(column.name)
    if _is_numbered(name) or name.casefold() in _VALUE_SYMBOLS | _VALUE_WORDS:
        return False
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    if len(column) >= _FEWEST_ROWS_OF_A_COUNTER and (np.diff(numbers) == 1).all():
        return True
    has_fractions = column.astype(str).str.fullmatch(r"[+-]?\d*[.,]0*[1-9].*").any()
    return (name.startswith(UNNAMED) or name.casefold() in ("id", "index")) and not has_fractions


def _looks_like_a_counter(numbers: pd.Series) -> bool:
    """A count or a clock only rises, and a count stays dense when rows are sorted or deleted."""
    if len(numbers) < _FEWEST_ROWS_OF_A_PATTERN or numbers.nunique() < 2:
        return False
    is_whole = (numbers % 1 == 0).all()
    is_ordered = numbers.is_monotonic_increasing or numbers.is_monotonic_decreasing
    is_dense = np.ptp(numbers) < 2 * len(numbers)
    return bool(
        (is_ordered and (is_whole or numbers.is_unique))
        or (is_whole and is_dense and numbers.is_unique)
    )


def _is_numbered(name: str) -> bool:
    return bool(_NUMBERED_COORDINATE.fullmatch(name))


def _words(name: str) -> set[str]:
    """The words of a name such as `wall_time`, `wallTime` or `Time (s)`."""
    return {word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}


def _ask(table: pd.DataFrame, doubt: str) -> InputError:
    return InputError(
        f"In {table.attrs['source']}, {doubt}. Name the value with --value and each coordinate "
        "with -x (`value=` and `coordinates=` of `recommend_from_sample`), or keep only columns "
        f"named x1, x2, ... and y. The columns are {listing(map(repr, table.columns), 24)}."
    )
