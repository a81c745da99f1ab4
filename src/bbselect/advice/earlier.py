"""The `sample` of `minimize`: evaluations that were made before the call."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from bbselect.advice.samples import OVERSHOOT, read_sample, sample_table, split
from bbselect.advice.space import Space
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.formats.user_tables import read_user_table
from bbselect.problems.protocol import as_numbers


@dataclass(frozen=True)
class Sample:
    table: pd.DataFrame

    @classmethod
    def read(cls, given: Any) -> Self:
        """Take a table, a file, or a pair of points and values."""
        if isinstance(given, Path | str):
            given = read_user_table(given)
        elif isinstance(given, tuple | list) and len(given) == 2:
            given = _from_pair(*given)
        elif not isinstance(given, pd.DataFrame):
            raise InputError(
                "sample must be a DataFrame, a file's path, or a pair (points, values), not a "
                f"{type(given).__name__}."
            )
        if {"x1", "y", "solver"} <= set(given.columns):  # a history or a journal
            coordinates = [name for name in given.columns if re.fullmatch(r"x\d+", str(name))]
            return cls(read_sample(given, "y", coordinates))
        # The bounds and the repeated evaluations expose a misread column.
        return cls(read_sample(given, check_layout=False))

    @property
    def dimension(self) -> int:
        return self.table.shape[1] - 1

    def inside(self, space: Space) -> tuple[Floats, Floats]:
        """Return the points and values that did not fail, and refuse points outside the box."""
        points, values = split(self.table)
        if self.dimension != space.dimension:
            *coordinates, value = self.table.columns
            raise InputError(
                f"The sample has the coordinates {coordinates} and the value {value!r}, but the "
                f"bounds have {space.dimension} coordinate(s). Pass only the columns that belong."
            )
        points = space.inside(self.table.attrs["source"], points, OVERSHOOT)
        return points[np.isfinite(values)], values[np.isfinite(values)]


def _from_pair(given_points: Any, given_values: Any) -> pd.DataFrame:
    points = as_numbers("The sample's points", given_points)
    values = as_numbers("The sample's values", given_values).ravel()
    if points.ndim != 2 or len(points) != len(values):
        raise InputError(
            "A sample needs points of shape (n, d) and n values, not points of shape "
            f"{points.shape} and {len(values)} values."
        )
    return sample_table(points, values)
