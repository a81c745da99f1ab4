"""Any method of `scipy.optimize.minimize`, restarted until the run is over."""

import warnings
from typing import Any

import numpy as np
from scipy.optimize import minimize

from bbselect.optimizers.capabilities import DescribedObjective
from bbselect.problems.box import LOWER, UPPER


def solve(
    objective: DescribedObjective,
    dimension: int,
    budget: int,
    seed: int,
    *,
    method: str,
    **options: Any,
) -> None:
    """Start at `x0`, then at uniform points. Methods that take no bounds ignore the box."""
    random = np.random.default_rng(seed)
    start, bounds = objective.x0, [(LOWER, UPPER)] * dimension
    # To SciPy, a point is feasible where the constraints are at least 0.
    feasible = {"type": "ineq", "fun": lambda x: -objective.constraints(x)}
    given = {"bounds": bounds, "constraints": [feasible] if objective.number_of_constraints else ()}
    with warnings.catch_warnings(action="ignore"):
        for _ in range(budget):
            minimize(objective, start, method=method, options=options, **given)
            start = random.uniform(LOWER, UPPER, dimension)
