"""Read MA-BBOB problems as their authors store them: three CSV files, with a row per problem."""

import re
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.formats.user_tables import (
    UNNAMED,
    label_column,
    numeric_columns,
    place,
    read_user_table,
)
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import FUNCTIONS

_OPTIMA = "opt_locs.csv"
FILES = ("weights.csv", "iids.csv", _OPTIMA)


@dataclass(frozen=True)
class ProblemDefinitions:
    """The three tables of a problem folder, each indexed by the problems' names."""

    weights: pd.DataFrame
    instances: pd.DataFrame
    optima: pd.DataFrame

    def problems(self, dimension: int, first: int | None = None) -> dict[str, ManyAffine]:
        """Build the problems, with weights that sum to 1 and optima cut to the dimension."""
        if dimension > self.optima.shape[1]:
            raise InputError(
                f"opt_locs.csv has {self.optima.shape[1]} coordinates, "
                f"too few for dimension {dimension}."
            )
        tables = (self.weights, self.instances, self.optima.iloc[:, :dimension])
        rows = zip(
            self.weights.index[:first], *(table.to_numpy() for table in tables), strict=False
        )
        problems = {}
        for name, weights, instances, optimum in rows:
            try:
                problems[name] = ManyAffine(weights / (weights.sum() or 1), instances, optimum)
            except InputError as error:
                raise InputError(f"Problem {name} of the folder: {error}") from error
        return problems


def problem_files(folder: Path) -> dict[str, Path]:
    """Find the folder's three files, whatever their letter case, by their names in lower case."""
    return {
        file.name.lower(): file for file in sorted(folder.glob("*")) if file.name.lower() in FILES
    }


def read_problem_folder(folder: Path) -> ProblemDefinitions:
    if not folder.is_dir():
        raise InputError(f"There is no problem folder {folder}.")
    files = problem_files(folder)
    for name in FILES:
        if name not in files:
            raise InputError(f"The problem folder {folder} has no {name}.")
    tables = {name: _by_problem(files[name]) for name in FILES}
    for name in FILES[:2]:
        if (count := tables[name].shape[1]) != FUNCTIONS:
            raise InputError(f"{files[name]} has {count} columns of numbers, not {FUNCTIONS}.")
    for (name, table), (other_name, other) in permutations(tables.items(), 2):
        if len(ids := table.index.difference(other.index)):
            raise InputError(f"{files[other_name]} lacks problems of {name}: {listing(ids)}.")
    return ProblemDefinitions(*(table.loc[tables[FILES[0]].index] for table in tables.values()))


def _by_problem(path: Path) -> pd.DataFrame:
    """Read a file as a table of numbers that is indexed by problem.

    The first column whose header does not end in a number names the problems. Without such a
    column they are numbered from 0.
    """
    table = read_user_table(path)
    unnumbered = [name for name in table if name.startswith(UNNAMED) or not name[-1].isdecimal()]
    ids = label_column(table, unnumbered[0], required=True) if unnumbered else None
    values = numeric_columns(table, _in_order(list(table.columns.drop(unnumbered[:1])), path))
    if (is_unusable := ~np.isfinite(values).all(axis=1)).any():
        raise InputError(f"{place(table, is_unusable.idxmax())} has an empty or infinite cell.")
    if ids is None and table.columns[0].isdecimal() and _starts_with_row_numbers(values):
        raise InputError(
            f"The first column of {path} seems to number the rows. Delete it, or add a header "
            "that calls it `problem`. If it holds data, name the columns x1, x2 and so on."
        )
    if path.name.lower() == _OPTIMA:
        _check_inside_box(values)
    values.index = pd.Index(range(len(values)) if ids is None else ids, dtype=str).rename(None)
    if len(repeated := values.index[values.index.duplicated()].unique()):
        raise InputError(f"{path} has duplicate ids: {listing(repeated)}.")
    return values


def _in_order(columns: list[str], path: Path) -> list[str]:
    """Sort the columns by the numbers that end their names, if the names have numbers."""
    numbers = {
        name: int(found[0])
        for name in columns
        if (found := re.search(r"\d+$", name)) and not name.startswith(UNNAMED)
    }
    if not numbers:
        return columns
    if others := [name for name in columns if name not in numbers]:
        raise InputError(
            f"{path} has more than the problems' names beside its numbered columns. "
            f"Delete {listing(others)}."
        )
    if (np.diff(sorted(numbers.values())) != 1).any():
        raise InputError(f"The columns of {path} skip or repeat a number: {listing(columns, 25)}.")
    return sorted(columns, key=numbers.__getitem__)


def _starts_with_row_numbers(values: pd.DataFrame) -> bool:
    """Tell whether the first column is a row index: it alone counts up, or it is one too many."""
    is_whole = (values % 1 == 0).all()
    first = values.iloc[:, 0]
    if not (is_whole.iloc[0] and first.is_unique):
        return False
    if values.shape[1] == FUNCTIONS + 1:
        return True
    counts_up = (values.diff().iloc[1:] == 1).all()
    # Among whole numbers, such as instances, a short count may be chance.
    is_count = len(values) > 2 and counts_up.iloc[0] and not counts_up.iloc[1:].any()
    return bool(is_count or (len(values) > 1 and not is_whole.iloc[1:].any()))


def _check_inside_box(optima: pd.DataFrame) -> None:
    for row, axis in np.argwhere(((optima < LOWER) | (optima > UPPER)).to_numpy()):
        raise InputError(
            f"{place(optima, optima.index[row])}: the optimum's coordinate {axis + 1} is "
            f"{optima.iat[row, axis]:g}, outside the search box from {LOWER:g} to {UPPER:g}."
        )
