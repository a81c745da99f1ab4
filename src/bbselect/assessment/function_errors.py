"""Compares our function values with ioh's, near the optimum and far from it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.assessment.agreement import ROUNDING_REGION
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.instances import FUNCTIONS
from bbselect.problems.library import relative_error
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.sampling import random_problem, rescaled_bbob

_POINTS = 200


def function_errors(dimensions: Iterable[int], seed: int) -> pd.DataFrame:
    """Find the largest relative error in each region, of each BBOB function and of mixtures."""
    random = np.random.default_rng(seed)
    rows = []
    for dimension in dimensions:
        problems = [rescaled_bbob(dimension, f, instance=f) for f in range(1, FUNCTIONS + 1)]
        problems += [random_problem(dimension, k, 0, seed) for k in range(2, FUNCTIONS + 1)]
        for problem in problems:
            for region, points in _regions(problem, random).items():
                rows.append(
                    (dimension, repr(problem), region, relative_error(problem, points).max())
                )
    return pd.DataFrame(rows, columns=["dimension", "problem", "region", "error"])


def _regions(problem: ManyAffine, random: np.random.Generator) -> dict[str, Floats]:
    shape = (_POINTS, problem.dimension)
    directions = random.normal(size=shape)
    near, nearest = (np.logspace(*decades, _POINTS)[:, None] for decades in ((-4, 0), (-10, -4)))
    return {
        "inside the box": random.uniform(LOWER, UPPER, shape),
        "outside the box": random.uniform(UPPER, 2 * UPPER, shape) * random.choice([-1, 1], shape),
        "1e-4 to 1 off the optimum": problem.optimum + near * directions,
        ROUNDING_REGION: problem.optimum + nearest * directions,
    }
