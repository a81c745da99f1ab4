"""A sample is a table of points and their values, the value last. NaN marks a failure."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from bbselect.advice.columns import choose_columns
from bbselect.arrays import Floats
from bbselect.errors import InputError
from bbselect.formats.user_tables import numeric_columns, place, read_user_table
from bbselect.problems.box import UPPER, Box

Given: TypeAlias = pd.DataFrame | Path | str

OVERSHOOT = 5e-4  # saving may put a point this share of the width outside the box


def sample_table(points: Floats, values: Floats) -> pd.DataFrame:
    names = [f"x{axis}" for axis in range(1, points.shape[1] + 1)]
    return pd.DataFrame(points, columns=names).assign(y=values)


def read_sample(
    given: Given,
    value: str | None = None,
    coordinates: Sequence[str] | None = None,
    check_layout: bool = True,
) -> pd.DataFrame:
    """Return the coordinates and the value as numbers. `choose_columns` finds unnamed ones."""
    if isinstance(given, pd.DataFrame):
        table = given.rename(columns=str)
        table.attrs = {"source": "the sample", **given.attrs}
    elif isinstance(given, Path | str):
        table = read_user_table(given)
    else:
        raise InputError(f"A sample is a DataFrame or a file's path, not a {type(given).__name__}.")
    source = table.attrs["source"]
    if table.shape[1] < 2:
        raise InputError(f"{source} needs a column for each coordinate, and one for the value.")
    names, value = choose_columns(table, value, coordinates, check_layout)
    sample = numeric_columns(table, [*names, value])
    sample.attrs = table.attrs
    for row, column in np.argwhere(~np.isfinite(sample[names].to_numpy())):
        raise InputError(f"{place(sample, sample.index[row])} has no finite {names[column]!r}.")
    return sample


def split(sample: pd.DataFrame) -> tuple[Floats, Floats]:
    """The points (n, d) and their values (n,)."""
    numbers = sample.to_numpy(np.float64)
    return numbers[:, :-1], numbers[:, -1]


def check_inside(sample: pd.DataFrame, box: Box) -> None:
    points = split(sample)[0]
    if points.shape[1] != box.dimension:
        raise InputError(
            f"{sample.attrs['source']} has {points.shape[1]} coordinates, not {box.dimension}."
        )
    for row, axis in np.argwhere(np.abs(box.to_standard(points)) > UPPER * (1 + 2 * OVERSHOOT)):
        raise InputError(
            f"{place(sample, sample.index[row])}: {sample.columns[axis]!r} is "
            f"{points[row, axis]:g}, outside {box.lower[axis]:g} to {box.upper[axis]:g}."
        )
