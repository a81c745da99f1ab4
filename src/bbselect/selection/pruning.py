"""Find out which features carry information of their own."""

import numpy as np
import pandas as pd

from bbselect.problems.table import IMPORTED, KEY, MA_BBOB
from bbselect.selection.scaling import is_constant


def audit_features(
    features: pd.DataFrame,
    threshold: float,
    absolute: bool = True,
    drop_constant: bool = True,
    dimensions: pd.Series | None = None,
) -> pd.DataFrame:
    """Give each feature a `status` (kept, non-finite, constant or correlated) and a `reason`.

    If `dimensions` is given, a feature that varies only with the dimension counts as constant.
    """
    verdicts = {}
    for name, column in features.items():
        if count := (~np.isfinite(column)).sum():
            verdicts[name] = ("non-finite", f"not finite on {count} of {len(column)} problems")
        elif drop_constant and is_constant(column):
            verdicts[name] = ("constant", f"{column.iloc[0]:g} on every problem")
        elif (
            drop_constant
            and dimensions is not None
            and column.groupby(dimensions).apply(is_constant).all()
        ):
            verdicts[name] = ("constant", "the same on every problem of a dimension")
    for name, partners in _redundant(features.drop(columns=list(verdicts)), threshold, absolute):
        verdicts[name] = ("correlated", f"correlation above {threshold} with {', '.join(partners)}")
    rows = [(name, *verdicts.get(name, ("kept", ""))) for name in features]
    return pd.DataFrame(rows, columns=["feature", "status", "reason"])


def fill_gaps(features: pd.DataFrame, dimensions: pd.Series) -> pd.DataFrame:
    """Missing values become their dimension's median, if most of its problems have a value."""
    groups = features.groupby(dimensions)
    is_mostly_known = features.notna().groupby(dimensions).transform("mean") > 0.5
    return features.fillna(groups.transform("median").where(is_mostly_known))


def with_gaps_filled(features: pd.DataFrame) -> pd.DataFrame:
    """Fill the gaps in a user's feature table. Computed features keep theirs, as in the paper."""
    if "engine" not in features or (features["engine"] != IMPORTED).any():
        return features
    values = features.drop(columns=[*KEY, "engine"])
    filled = fill_gaps(values, features["dimension"])
    return pd.concat([features[KEY], filled, features["engine"]], axis=1)


def with_gaps_of_suites_filled(features: pd.DataFrame, problems: pd.DataFrame) -> pd.DataFrame:
    """Give each feature that is not finite on a problem of another suite than MA-BBOB a median.

    Many features are undefined on a plateau, and the pruning would drop them all for the sake of
    one such problem. The median is that of the problem's suite, so that suites do not affect each
    other. Where most of the suite lacks the feature, it is that of the dimension.
    """
    suites = features[KEY].merge(problems, on=KEY, how="left")["suite"].set_axis(features.index)
    values = features.drop(columns=[*KEY, "engine"])
    finite, dimensions = values.where(np.isfinite(values)), features["dimension"]
    by_suite = fill_gaps(finite, suites.groupby([dimensions, suites]).ngroup())
    filled = by_suite.fillna(fill_gaps(finite, dimensions))
    return features.assign(**values.where(suites == MA_BBOB, filled, axis=0))


def min_max(column: pd.Series) -> pd.Series:
    """Scale a column to [0, 1]. A constant one becomes 0."""
    if is_constant(column):
        return column * 0.0
    return (column - column.min()) / (column.max() - column.min())


def _redundant(
    features: pd.DataFrame, threshold: float, absolute: bool
) -> list[tuple[str, list[str]]]:
    """Drop the feature with the most strong correlations, until none has any. Ties go by name."""
    names = np.array(sorted(features.columns))
    correlation = features[names].apply(min_max).corr().to_numpy()
    is_strong = (np.abs(correlation) if absolute else correlation) > threshold
    np.fill_diagonal(is_strong, False)
    dropped = []
    while is_strong.any():
        worst = is_strong.sum(axis=1).argmax()
        dropped.append((str(names[worst]), names[is_strong[worst]].tolist()))
        is_strong[worst] = is_strong[:, worst] = False
    return dropped
