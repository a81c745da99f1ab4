from collections.abc import Iterator

import numpy as np
import pandas as pd

from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.pipelines.instance_selection.parameters import InstanceSelectionParameters
from bbselect.problems.table import KEY, WEIGHTS
from bbselect.selection.instance_methods import METHODS, Candidates
from bbselect.selection.instances import SET_KEY, mean_pairwise_distance

_Sets = Iterator[tuple[int, pd.Index]]  # repetition and problem names


def choose_instances(
    problems: pd.DataFrame,
    features: pd.DataFrame,
    parameters: InstanceSelectionParameters,
    performance: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """One row per set and member. The repetitions of a method and size share no problem."""
    tables = []
    for dimension, rows in features.groupby("dimension"):
        points = rows.set_index("problem").drop(columns="dimension")
        definitions = problems[problems["dimension"] == dimension]
        for method in parameters.methods:
            if method == "bbob":
                sets = _bbob_sets(definitions)
            else:
                pool = _candidates(method, points, definitions, performance, parameters)
                sets = _disjoint_sets(*pool, method, dimension, parameters)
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


def _candidates(
    method: str,
    points: pd.DataFrame,
    definitions: pd.DataFrame,
    performance: pd.DataFrame | None,
    parameters: InstanceSelectionParameters,
) -> tuple[pd.Index, Candidates]:
    """The names of the problems that a method may choose, and what it reads of them."""
    aocc = weights = wanted = None
    if method == "matched":
        is_wanted = parameters.matches(points.index)
        wanted, points = points[is_wanted].to_numpy(), points[~is_wanted]
    if method == "weights":
        weights = definitions.set_index("problem").reindex(points.index, columns=WEIGHTS).to_numpy()
        if np.isnan(weights).any():
            raise InputError("The method `weights` needs the MA-BBOB weights of every problem.")
    if METHODS[method].measures == "runs" and performance is not None:
        results = performance[performance["dimension"].isin(definitions["dimension"])]
        table = results.pivot(index="problem", columns="algorithm", values="aocc")
        aocc = table.reindex(points.index).to_numpy()
    return points.index, Candidates(
        points.to_numpy(), aocc, weights, wanted, parameters.greedy_rule
    )


def _disjoint_sets(
    names: pd.Index,
    candidates: Candidates,
    method: str,
    dimension: int,
    parameters: InstanceSelectionParameters,
) -> _Sets:
    parameters.check_fit(len(names))
    for size, repetitions in zip(parameters.sizes, parameters.repetitions, strict=True):
        random = np.random.default_rng(
            int(fingerprint(parameters.seed, dimension, method, size), 16)
        )
        left = np.arange(len(names))
        for repetition in range(1, repetitions + 1):
            chosen = METHODS[method].choose(candidates.take(left), size, random)
            yield repetition, names[left[chosen]]
            left = np.delete(left, chosen)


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
