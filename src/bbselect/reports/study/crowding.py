"""Find the instance sets that take too many of the problems to be compared, and leave them out.

The sets of one method and size share no problem. When they take most of the problems, the last of
them are made of what the first ones rejected, and so show the opposite of what the method does.
"""

from collections.abc import Collection, Iterator

import pandas as pd

from bbselect.reports.wording import counted, dimension_name, joined

MOST_POOL_SHARE = 2 * 3600 / 11_920  # what the paper's largest sets take

_KIND = ["dimension", "method", "size"]
_UNAFFECTED = ["random", "bbob"]  # a random set is as random whatever was drawn before it


def find_crowded_sets(
    instance_sets: pd.DataFrame, features: pd.DataFrame, matched_to: Collection[str] = ()
) -> pd.DataFrame:
    """Return a row for each dimension, method and size that the report withholds.

    The column `taken` counts the problems in its sets, and `pool` those that the method could
    choose from. The method `matched` cannot choose the problems in `matched_to`, which its sets
    are meant to resemble.
    """
    kinds = instance_sets.groupby(_KIND).size().reset_index(name="taken")
    pools = []
    for dimension, method in zip(kinds["dimension"], kinds["method"], strict=True):
        names = features.loc[features["dimension"] == dimension, "problem"]
        pools.append(len(names[~names.isin(matched_to)] if method == "matched" else names))
    kinds = kinds.assign(pool=pools)
    is_compared = kinds.groupby("dimension")["method"].transform("nunique") > 1
    is_crowded = kinds["taken"] / kinds["pool"] > MOST_POOL_SHARE
    return kinds[is_compared & is_crowded & ~kinds["method"].isin(_UNAFFECTED)]


def without_crowded(table: pd.DataFrame, crowded: pd.DataFrame) -> pd.DataFrame:
    """Drop the rows about crowded sets, whether those were trained on or tested on."""
    labels = pd.MultiIndex.from_frame(crowded[_KIND])
    for role in ("",) if "method" in table else ("train_", "test_"):
        kinds = pd.MultiIndex.from_frame(table[["dimension", f"{role}method", f"{role}size"]])
        table = table[~kinds.isin(labels)]
    return table


def explain_crowding(crowded: pd.DataFrame) -> Iterator[str]:
    """Say what is withheld, why, and which parameters would bring it back."""
    for (size, taken, pool), rows in crowded.groupby(["size", "taken", "pool"]):
        fitting = int(MOST_POOL_SHARE * pool / size)
        remedy = (
            f"Lower their number in instance_selection.repetitions to {fitting} at most"
            if fitting
            else "Lower their size in instance_selection.sizes"
        )
        yield (
            f"In {joined(map(dimension_name, rows['dimension'].unique()))}, the results of "
            f"{joined(rows['method'].unique())} sets of {size:,} are withheld. With "
            f"{counted(taken // size, 'set')}, a method takes {taken / pool:.0%} of the {pool:,} "
            "problems, so it has little choice and ends with the problems that it would avoid. "
            f"The paper's sets take {MOST_POOL_SHARE:.0%} at most. {remedy}, or add problems."
        )
