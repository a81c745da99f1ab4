"""pycma with its own restarts: IPOP doubles the population, BIPOP interlaces small ones."""

import warnings
from functools import partial

import cma
import numpy as np

from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER

_START = 4.0  # runs start uniformly within this of the centre, where BBOB's optima lie
SIGMA = 2.0
DOUBLINGS = 9  # of the population, before it all starts over
# A seed of NaN leaves NumPy's global generator as the driver has seeded it.
OPTIONS = {"bounds": [LOWER, UPPER], "seed": np.nan, "verbose": -9, "signals_filename": ""}


def solve(objective: Objective, dimension: int, budget: int, seed: int, *, bipop: bool) -> None:
    start = partial(np.random.default_rng(seed).uniform, -_START, _START, dimension)
    with warnings.catch_warnings(action="ignore"):
        for _ in range(budget):
            cma.fmin2(objective, start, SIGMA, dict(OPTIONS), restarts=DOUBLINGS, bipop=bipop)
