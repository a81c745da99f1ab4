"""SciPy's Nelder-Mead, restarted from large simplices at uniform points. It ignores the box.

SciPy's own start is tiny near the centre, and its clipping to bounds flattens the simplex: with
those it does not solve the sphere in 10 dimensions.
"""

import warnings

import numpy as np
from scipy.optimize import minimize

from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER

_FIRST_EDGE = 2.0
_LEAST_EDGE = 1e-11  # a restart follows, whatever the values


def solve(objective: Objective, dimension: int, budget: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    options = {"adaptive": True, "xatol": _LEAST_EDGE, "fatol": np.inf, "maxfev": budget}
    with warnings.catch_warnings(action="ignore"):
        for _ in range(budget):
            start = random.uniform(LOWER, UPPER, dimension)
            simplex = np.vstack([start, start - np.diag(np.copysign(_FIRST_EDGE, start))])
            minimize(
                objective,
                start,
                method="Nelder-Mead",
                options={**options, "initial_simplex": simplex},
            )
