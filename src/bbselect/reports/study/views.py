"""The study's tables in the shapes that several sections need."""

from collections.abc import Iterable, Iterator

import pandas as pd

MOST_FEATURES_DRAWN = 70  # more names do not fit along a page
_PAPERS_SET_SIZE = 120
# Users' own problems have neither, and 0 stands for "does not apply".
_TRAITS = ["components", "function"]


def traits(problems: pd.DataFrame, dimension: int) -> pd.DataFrame:
    """`kind`, `components` and BBOB `function`, by problem."""
    rows = problems[problems["dimension"] == dimension].set_index("problem")
    return rows[["kind"]].join(rows.reindex(columns=_TRAITS).fillna(0).astype(int))


def is_imported(performance: pd.DataFrame) -> bool:
    return "measure" in performance


def measure(performance: pd.DataFrame) -> str:
    """What the column `aocc` holds."""
    return performance["measure"].iloc[0] if is_imported(performance) else "AOCC"


def feature_tables(features: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """Problems by features, for each dimension."""
    for dimension, rows in features.groupby("dimension"):
        yield dimension, rows.drop(columns="dimension").set_index("problem")


def aocc_tables(performance: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    """Problems by algorithms, for each dimension. NaN where an algorithm did not run."""
    for dimension, rows in performance.dropna(subset="aocc").groupby("dimension"):
        yield dimension, rows.pivot(index="problem", columns="algorithm", values="aocc")


def featured_size(methods: pd.Series, sizes: pd.Series) -> int:
    """The set size nearest to the paper's 120, by ratio. BBOB's count only if there is no other."""
    chosen = sizes[methods != "bbob"]
    candidates: Iterable[int] = sorted(set(sizes if chosen.empty else chosen))
    return min(candidates, key=lambda size: max(size / _PAPERS_SET_SIZE, _PAPERS_SET_SIZE / size))


def method_order(method: str) -> tuple[int, str]:
    """As in the paper, with other ways to choose instances before BBOB."""
    return {"random": 0, "greedy": 1, "bbob": 3}.get(method, 2), method


def features_left_out(count: int) -> str:
    """For a caption: empty when all features are drawn."""
    is_cut = count > MOST_FEATURES_DRAWN
    return f" Only the first {MOST_FEATURES_DRAWN} of {count} features fit." if is_cut else ""
