"""Tell which suite, function and instance each of a list of problems belongs to."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import ioh
import numpy as np
import pandas as pd

from bbselect.problems.families.problem import FamilyProblem
from bbselect.problems.foreign import IohProblem
from bbselect.problems.function import Problem
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.table import MA_BBOB

GIVEN_PROBLEMS = "given problems"  # stands for the suite of problems that have none in common

_COCO_KEY = re.compile(r"(bbob\S*) (\d+) \d+ (\d+)")  # as `coco_key` writes it
_BBOB_NUMBERS = {name: number for number, name in ioh.problem.BBOB.problems.items()}


class _Label(NamedTuple):
    suite: str
    function: int
    function_name: str
    instance: int  # 0 for a problem that is a function of its own


def problem_labels(problems: Sequence[ProblemLike]) -> pd.DataFrame:
    """Return the `suite`, `function`, `function_name` and `instance` of each problem.

    Unless all problems are of one of COCO's suites or of MA-BBOB, their suite is `GIVEN_PROBLEMS`,
    and their functions are numbered in the order given.
    """
    labels = pd.DataFrame(map(_label, problems))
    if labels["suite"].nunique() == 1 and labels["suite"].iloc[0]:
        return labels
    numbered = labels["suite"] + " f" + labels["function"].astype(str)
    names = labels["function_name"].where(labels["suite"] == "", numbered)
    # Problems that only share a name, such as two lambdas, are different functions.
    keys = [names, pd.Series([it.dimension for it in problems]), labels["instance"]]
    copy = names.groupby(keys).cumcount() + 1
    is_shared = (copy > 1).groupby(names).transform("any")
    names = names.mask(is_shared, names + " #" + copy.astype(str))
    numbers = pd.factorize(names)[0] + 1
    return labels.assign(suite=GIVEN_PROBLEMS, function=numbers, function_name=names)


def _label(problem: ProblemLike) -> _Label:
    if isinstance(problem, Problem):
        return _Label("", 0, problem.name, 0)
    if isinstance(problem, FamilyProblem):
        return _Label("", 0, problem.family, problem.number)
    if isinstance(problem, ManyAffine):
        first, *others = np.flatnonzero(problem.weights)
        if others or problem.weights[first] != 1:
            return _Label("", 0, "mixture", 0)
        return _Label(MA_BBOB, int(first) + 1, "", int(problem.instances[first]))
    if isinstance(problem, IohProblem):
        instance = int(problem.key.split()[-1])
        if problem.name in _BBOB_NUMBERS and not problem.has_hard_bounds:
            return _Label("bbob", _BBOB_NUMBERS[problem.name], "", instance)
        return _Label("", 0, problem.name, instance)
    if match := _COCO_KEY.fullmatch(problem.key):
        return _Label(match[1], int(match[2]), "", int(match[3]))
    return _Label("", 0, getattr(problem, "name", type(problem).__name__), 0)
