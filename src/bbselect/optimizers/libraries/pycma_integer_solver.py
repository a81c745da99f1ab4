"""pycma's IPOP-CMA-ES with its handling of integer variables."""

import warnings
from functools import partial

import cma
import numpy as np

from bbselect.optimizers.capabilities import DescribedObjective
from bbselect.optimizers.libraries.pycma_solver import DOUBLINGS, OPTIONS, SIGMA
from bbselect.problems.box import LOWER, UPPER


def solve(objective: DescribedObjective, dimension: int, budget: int, seed: int) -> None:
    lower, upper = objective.lower, objective.upper
    start = partial(np.random.default_rng(seed).uniform, lower, upper)
    options = {
        "bounds": [lower.tolist(), upper.tolist()],
        "integer_variables": np.flatnonzero(objective.is_integer).tolist(),
        "CMA_stds": (upper - lower + objective.is_integer) / (UPPER - LOWER),
    }
    with warnings.catch_warnings(action="ignore"):
        for _ in range(budget):
            cma.fmin2(objective, start, SIGMA, OPTIONS | options, restarts=DOUBLINGS)
