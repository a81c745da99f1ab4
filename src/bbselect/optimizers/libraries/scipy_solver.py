"""Any method of `scipy.optimize.minimize`, restarted until the run is over."""

import warnings
from typing import Any

import numpy as np
from scipy.optimize import minimize

from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER


def solve(
    objective: Objective, dimension: int, budget: int, seed: int, *, method: str, **options: Any
) -> None:
    """Start at the centre, then at uniform points. Methods that take no bounds ignore the box."""
    random = np.random.default_rng(seed)
    start, bounds = np.zeros(dimension), [(LOWER, UPPER)] * dimension
    with warnings.catch_warnings(action="ignore"):
        for _ in range(budget):
            minimize(objective, start, method=method, bounds=bounds, options=options)
            start = random.uniform(LOWER, UPPER, dimension)
