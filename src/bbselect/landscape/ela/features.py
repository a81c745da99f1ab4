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
from bbselect.landscape.ela.feature_values import FeatureValues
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
    """Compute pflacco's exploratory landscape analysis (ELA) features from a sample.

    Args:
        X: The sampled points (n, d).
        y: The values (n,) at those points, which are used without scaling. The values (m, n) of m
            functions take far less time than m calls.
        bounds: The pair (lower, upper), each a number or one for each coordinate. Only the `limo`
            features use it.
        ic_start: The row of `X` at which the tour of the `ic` features starts.
        sets: The feature sets to compute, among `ela_meta`, `ela_distr`, `ela_level`, `pca`,
            `limo`, `nbc`, `disp` and `ic`. The default is all of them.

    Returns:
        A Series by feature name, or a DataFrame with a row for each of several functions. An
        undefined feature is NaN, and `result.attrs["reasons"]` maps its name to the cause.

    Raises:
        ValueError: If the shapes do not match, a number is not finite, or a set is unknown.

    Examples:
        A quadratic model explains a bowl completely.

        >>> X = np.random.default_rng(0).uniform(-5, 5, (200, 2))
        >>> features = bb.ela_features(X, np.square(X - 1).sum(axis=1), sets=["ela_meta"])
        >>> round(float(features["ela_meta.quad_simple.adj_r2"]), 6)
        1.0
    """
    chosen = _chosen_sets(sets)
    names = [name for feature_set in chosen for name in feature_set.NAMES]
    design = Design(X, bounds, ic_start)
    values = design.checked_values(y)
    return labelled(_tables(design, values, chosen, names), names, single=values.ndim == 1)


def design_features(design: Design, Y: ArrayLike) -> Floats:
    """Compute the features (m, 67) of samples Y (m, n). No row depends on the others."""
    tables = _tables(design, design.checked_values(Y), list(FEATURE_SETS.values()), FEATURE_NAMES)
    return np.concatenate([table.values for table in tables])


def labelled(
    tables: Sequence[FeatureValues], names: Sequence[str], single: bool
) -> pd.Series | pd.DataFrame:
    """Join the rows of all tables, name the features, and attach the reasons for any NaN."""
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
) -> list[FeatureValues]:
    rows = np.atleast_2d(values)
    block = _VALUES_PER_BLOCK // design.size
    tables = []
    for start in range(0, len(rows), block):
        samples = Samples(rows[start : start + block])
        table = FeatureValues(len(samples.values), names)
        with np.errstate(all="ignore"):  # the table gives every non-finite result a reason
            for feature_set in feature_sets:
                feature_set.compute(design, samples, table)
        tables.append(table)
    return tables or [FeatureValues(0, names)]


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
