"""MA-BBOB as a benchmark suite, whose problems have a function number and an instance number."""

from collections.abc import Iterable, Mapping
from itertools import product

import numpy as np
import pandas as pd

from bbselect.assessment.function_groups import FIRST_MIXTURE, FUNCTION_NAMES
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import random_problem, rescaled_bbob
from bbselect.problems.table import INSTANCES, KEY, is_from_suite


def numbered_problems(
    dimension: int,
    functions: Iterable[int],
    instances: Iterable[int],
    mixtures: Mapping[int, int],
    seed: int,
) -> dict[str, ManyAffine]:
    """Return rescaled BBOB instances and random mixtures, each named "<function> <instance>".

    `mixtures` says how many to draw for each number of components. Each mixture counts as a
    function of its own, with one instance.
    """
    pairs = product(functions, instances)
    return {f"{f} {i}": rescaled_bbob(dimension, f, i) for f, i in pairs} | {
        f"{FIRST_MIXTURE * components + number} 1": random_problem(
            dimension, components, number, seed
        )
        for components, count in mixtures.items()
        for number in range(count)
    }


def study_problem_numbers(problems: pd.DataFrame) -> pd.DataFrame:
    """Give each problem of a study a function and an instance number.

    The problems of BBOB and of other suites keep their numbers. Mixtures of k functions are
    instances of 1000 + k.
    """
    is_listed = is_from_suite(problems)
    parts = [] if is_listed.all() else [_mixture_numbers(problems[~is_listed])]
    if is_listed.any():
        listed = problems[is_listed].assign(function=problems["suite_function"])
        parts.append(listed[[*KEY, "function", "function_name", "instance"]])
    return pd.concat(parts).astype({"function": int, "instance": int})


def _mixture_numbers(problems: pd.DataFrame) -> pd.DataFrame:
    is_bbob, k = problems["kind"] == "bbob", problems["components"]
    function = problems["function"].where(is_bbob, FIRST_MIXTURE + k)
    bbob_instance = problems[INSTANCES].max(axis=1)  # those of unused functions are 1
    position = problems.groupby(["dimension", function]).cumcount() + 1
    return problems[KEY].assign(
        function=function,
        function_name=np.where(is_bbob, function.map(FUNCTION_NAMES), k.map("Mixture{}".format)),
        instance=bbob_instance.where(is_bbob, position),
    )
