"""The 67 landscape features of pflacco's eight sample-based sets, under pflacco's names."""

from collections.abc import Iterable, Sequence
from types import ModuleType

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bbselect.arrays import Floats
from bbselect.errors import InputError, unknown
from bbselect.landscape.ela import (
    dispersion,
    distribution,
    information_content,
    level_sets,
    linear_models,
    meta_models,
    nearest_better,
    principal_components,
)
from bbselect.landscape.ela.design import Bounds, Design, Samples
from bbselect.landscape.ela.table import Table
from bbselect.problems.box import LOWER, UPPER

# Each module has NAMES and compute(design, samples, table).
FEATURE_SETS: dict[str, ModuleType] = {
    "ela_meta": meta_models,
    "ela_distr": distribution,
    "ela_level": level_sets,
    "pca": principal_components,
    "limo": linear_models,
    "nbc": nearest_better,
    "disp": dispersion,
    "ic": information_content,
}
FEATURE_NAMES: tuple[str, ...] = tuple(
    name for feature_set in FEATURE_SETS.values() for name in feature_set.NAMES
)

_VALUES_PER_BLOCK = 2**17  # bounds the temporary arrays, however many samples there are


def ela_features(
    X: ArrayLike,
    y: ArrayLike,
    bounds: Bounds = (LOWER, UPPER),
    ic_start: int = 0,
    sets: Iterable[str] | None = None,
) -> pd.Series | pd.DataFrame:
    """The features of the sample X (n, d), y (n,), as a Series. y is used as given.

    With y of shape (m, n), a DataFrame of m rows, at far less than m times the cost.
    `bounds` is a (lower, upper) pair of numbers or d-vectors, `ic_start` the row of X at which
    the ic tour starts, and `sets` a choice among FEATURE_SETS (default: all).
    An undefined feature is NaN, and `result.attrs["reasons"]` maps its name to the cause.
    """
    chosen = _chosen_sets(sets)
    names = [name for feature_set in chosen for name in feature_set.NAMES]
    design = Design(X, bounds, ic_start)
    values = design.checked_values(y)
    return labelled(_tables(design, values, chosen, names), names, single=values.ndim == 1)


def design_features(design: Design, Y: ArrayLike) -> Floats:
    """The features (m, 67) of samples Y (m, n). No row depends on another, to the last bit."""
    tables = _tables(design, design.checked_values(Y), list(FEATURE_SETS.values()), FEATURE_NAMES)
    return np.concatenate([table.values for table in tables])


def labelled(
    tables: Sequence[Table], names: Sequence[str], single: bool
) -> pd.Series | pd.DataFrame:
    """The rows of all tables under the features' names, with the reasons attached."""
    rows = np.concatenate([table.values for table in tables])
    result = pd.Series(rows[0], index=names) if single else pd.DataFrame(rows, columns=names)
    reasons = {
        name: {reason for table in tables for reason in table.reasons.get(name, ())}
        for name in names
    }
    result.attrs["reasons"] = {name: "; ".join(sorted(why)) for name, why in reasons.items() if why}
    return result


def _tables(
    design: Design, values: Floats, feature_sets: Sequence[ModuleType], names: Sequence[str]
) -> list[Table]:
    rows = np.atleast_2d(values)
    block = _VALUES_PER_BLOCK // design.size
    tables = []
    for start in range(0, len(rows), block):
        samples = Samples(rows[start : start + block])
        table = Table(len(samples.values), names)
        with np.errstate(all="ignore"):  # the table gives every non-finite result a reason
            for feature_set in feature_sets:
                feature_set.compute(design, samples, table)
        tables.append(table)
    return tables or [Table(0, names)]


def _chosen_sets(sets: Iterable[str] | None) -> list[ModuleType]:
    if sets is None:
        return list(FEATURE_SETS.values())
    wanted = [sets] if isinstance(sets, str) else list(sets)
    if not wanted:
        raise InputError(f"sets is empty. Choose among {', '.join(FEATURE_SETS)}.")
    for name in wanted:
        if name not in FEATURE_SETS:
            raise unknown("feature set", str(name), FEATURE_SETS)
    return [feature_set for name, feature_set in FEATURE_SETS.items() if name in wanted]
