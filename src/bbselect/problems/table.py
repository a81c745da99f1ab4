"""The `problems` table: each row is a problem, named by `dimension` and `problem`.

An MA-BBOB problem is defined by its weights, instances and optimum. The problems of other suites
have none of these, and are defined by the columns that `running.suite_table` lists.
"""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import FUNCTIONS, bbob_name, rescaled_bbob

KEY = ["dimension", "problem"]
MA_BBOB = "ma-bbob"
NO_DIMENSION = 0  # the dimension of a user's problems, if their table gives none
IMPORTED = "imported"  # the engine of rows from a user's table
WEIGHTS = [f"weight_{function}" for function in range(1, FUNCTIONS + 1)]
INSTANCES = [f"instance_{function}" for function in range(1, FUNCTIONS + 1)]


def named(keys: Iterable[tuple[int, str]]) -> str:
    """List problems for a message, given their dimensions and names."""
    return listing(name if d == NO_DIMENSION else f"{name} ({d}d)" for d, name in keys)


def _optimum_columns(dimension: int) -> list[str]:
    return [f"optimum_{axis}" for axis in range(1, dimension + 1)]


def to_table(problems: Mapping[str, ManyAffine], kind: str) -> pd.DataFrame:
    """Tabulate named problems of one dimension."""
    weights, instances, optima = (
        np.array([getattr(problem, part) for problem in problems.values()])
        for part in ("weights", "instances", "optimum")
    )
    labels = {
        "dimension": optima.shape[1],
        "problem": list(problems),
        "kind": kind,
        "components": np.count_nonzero(weights, axis=1),
        "function": weights.argmax(axis=1) + 1 if kind == "bbob" else 0,
    }
    parts = [
        pd.DataFrame(labels),
        pd.DataFrame(weights, columns=WEIGHTS),
        pd.DataFrame(np.where(weights > 0, instances, 1), columns=INSTANCES),
        pd.DataFrame(optima, columns=_optimum_columns(optima.shape[1])),
    ]
    return pd.concat(parts, axis=1)


def with_bbob_instances(
    mixtures: Mapping[int, Mapping[str, ManyAffine]], instances: int
) -> pd.DataFrame:
    """Tabulate the mixtures of each dimension, after that many instances of each BBOB function."""
    tables = []
    for dimension in sorted(mixtures):
        bbob = {
            bbob_name(function, instance): rescaled_bbob(dimension, function, instance)
            for function in range(1, FUNCTIONS + 1)
            for instance in range(1, instances + 1)
        }
        by_kind = {"bbob": bbob, "generated": mixtures[dimension]}
        tables += [to_table(problems, kind) for kind, problems in by_kind.items() if problems]
    if not tables:
        raise InputError("The counts in `generation` give no MA-BBOB problem at all.")
    return pd.concat(tables, ignore_index=True)


def from_table(table: pd.DataFrame) -> dict[str, ManyAffine]:
    """Build the MA-BBOB problems in a table of one dimension, and return them by name."""
    (dimension,) = table["dimension"].unique()
    parts = (
        table[columns].to_numpy() for columns in (WEIGHTS, INSTANCES, _optimum_columns(dimension))
    )
    return {name: ManyAffine(*row) for name, *row in zip(table["problem"], *parts, strict=True)}


def is_from_suite(table: pd.DataFrame) -> pd.Series:
    """Mark the rows that are not MA-BBOB problems. A study without such rows has no `suite`."""
    return suite_names(table) != MA_BBOB


def suite_names(table: pd.DataFrame) -> pd.Series:
    return table["suite"] if "suite" in table else pd.Series(MA_BBOB, table.index)
