from collections.abc import Iterator

import numpy as np
import pandas as pd

from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.pipelines.instance_selection.parameters import InstanceSelectionParameters
from bbselect.pipelines.problem_table import KEY
from bbselect.selection.instances import greedy, mean_pairwise_distance

SET_KEY = ["dimension", "method", "size", "repetition"]

_Sets = Iterator[tuple[int, pd.Index]]  # repetition and problem names


def choose_instances(
    problems: pd.DataFrame, features: pd.DataFrame, parameters: InstanceSelectionParameters
) -> pd.DataFrame:
    """One row per set and member. The repetitions of a method and size share no problem."""
    tables = []
    for dimension, rows in features.groupby("dimension"):
        points = rows.set_index("problem").drop(columns="dimension")
        parameters.check_fit(len(points))
        for method in parameters.methods:
            sets = (
                _bbob_sets(problems[problems["dimension"] == dimension])
                if method == "bbob"
                else _disjoint_sets(points, method, dimension, parameters)
            )
            for repetition, names in sets:
                labels = zip(SET_KEY, (dimension, method, len(names), repetition), strict=True)
                tables.append(pd.DataFrame({**dict(labels), "problem": names}))
    if not tables:
        raise InputError("instance_selection.methods has only `bbob`, and no problem is from BBOB.")
    return pd.concat(tables, ignore_index=True)


def measure_diversity(instance_sets: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    """The mean Manhattan distance between two members of each set."""
    points = features.set_index(KEY)
    rows = [
        (*label, mean_pairwise_distance(points.loc[label[0]].loc[members["problem"]].to_numpy()))
        for label, members in instance_sets.groupby(SET_KEY)
    ]
    return pd.DataFrame(rows, columns=[*SET_KEY, "mean_distance"])


def _disjoint_sets(
    points: pd.DataFrame, method: str, dimension: int, parameters: InstanceSelectionParameters
) -> _Sets:
    for size, repetitions in zip(parameters.sizes, parameters.repetitions, strict=True):
        random = np.random.default_rng(
            int(fingerprint(parameters.seed, dimension, method, size), 16)
        )
        left = points
        for repetition in range(1, repetitions + 1):
            if method == "greedy":
                values = np.ascontiguousarray(left)
                names = left.index[greedy(values, size, random, parameters.greedy_rule)]
            else:
                names = left.index[random.choice(len(left), size, replace=False)]
            yield repetition, names
            left = left.drop(names)


def _bbob_sets(problems: pd.DataFrame) -> _Sets:
    """Each instance number as a set of the 24 functions, and all of them as one set."""
    bbob = problems[problems["kind"] == "bbob"].set_index("problem")
    if bbob.empty:
        return
    by_instance = bbob.groupby(bbob.groupby("function").cumcount() + 1)
    for instance, members in by_instance:
        yield instance, members.index
    if by_instance.ngroups > 1:
        yield 1, bbob.index
