"""Reshape the study's tables as several sections need them."""

from collections.abc import Iterable, Iterator

import pandas as pd

from bbselect.problems.table import IMPORTED, NO_DIMENSION
from bbselect.reports.wording import some_of
from bbselect.selection.splits import group_of

MOST_FEATURES_DRAWN = 70  # more names do not fit along a page
_PAPERS_SET_SIZE = 120
# Users' own problems have neither, and 0 stands for "does not apply".
_TRAITS = ["components", "function"]


def traits(problems: pd.DataFrame, dimension: int) -> pd.DataFrame:
    """Return the `kind`, the number of `components` and the BBOB `function` of each problem."""
    rows = problems[problems["dimension"] == dimension].set_index("problem")
    return rows[["kind"]].join(rows.reindex(columns=_TRAITS).fillna(0).astype(int))


def families(problems: pd.DataFrame, dimension: int) -> pd.Series:
    """Number the problems so that the instances of one function share a number.

    They are so much alike that an interval counts them as one observation.
    """
    rows = problems[problems["dimension"] == dimension]
    return pd.Series(pd.factorize(group_of(rows))[0], rows["problem"])


def is_imported(performance: pd.DataFrame) -> bool:
    """Tell whether the results come from a user's table, and not from our runs."""
    return "engine" in performance and bool((performance["engine"] == IMPORTED).all())


def measure(performance: pd.DataFrame) -> str:
    """Return the name of the measure in the column `aocc`, where higher is always better."""
    return performance["measure"].iloc[0] if "measure" in performance else "AOCC"


def feature_tables(features: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """Yield each dimension with its table of problems by features."""
    for dimension, rows in features.groupby("dimension"):
        yield dimension, rows.drop(columns="dimension").set_index("problem")


def aocc_tables(performance: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """Yield each dimension with its table of problems by optimizers, NaN where none ran."""
    for dimension, rows in performance.dropna(subset="aocc").groupby("dimension"):
        yield dimension, rows.pivot(index="problem", columns="algorithm", values="aocc")


def verdict(leaders: list[str]) -> str:
    """Name the best optimizer in a table's cell, or all among which that is undecided."""
    return f"undecided between {some_of(leaders)}" if len(leaders) > 1 else leaders[0]


def name_suffix(dimension: int) -> str:
    """Return the end of a figure's name, such as "_2d"."""
    return "" if dimension == NO_DIMENSION else f"_{dimension}d"


def featured_size(methods: pd.Series, sizes: pd.Series) -> int:
    """Choose the set size to draw: the one nearest to the paper's 120, by ratio.

    The sizes of BBOB sets count only if there are no other sets.
    """
    chosen = sizes[methods != "bbob"]
    candidates: Iterable[int] = sorted(set(sizes if chosen.empty else chosen))
    return min(candidates, key=lambda size: max(size / _PAPERS_SET_SIZE, _PAPERS_SET_SIZE / size))


def method_order(method: str) -> tuple[int, str]:
    """Return a sort key that orders methods as the paper does, with any others before BBOB."""
    return {"random": 0, "greedy": 1, "bbob": 3}.get(method, 2), method


def features_left_out(count: int) -> str:
    """Return a sentence for the caption if some features are not drawn, and else nothing."""
    is_cut = count > MOST_FEATURES_DRAWN
    return f" Only the first {MOST_FEATURES_DRAWN} of {count} features fit." if is_cut else ""
