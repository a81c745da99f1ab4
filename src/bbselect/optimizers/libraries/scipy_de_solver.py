"""SciPy's differential evolution with integer variables, restarted until the run is over."""

import numpy as np
from scipy.optimize import Bounds, differential_evolution

from bbselect.optimizers.capabilities import DescribedObjective

_LEAST_SPREAD = 1e-10  # of the population's values; the default is 1% of their mean


def solve(objective: DescribedObjective, dimension: int, budget: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    for _ in range(budget):
        differential_evolution(
            objective,
            Bounds(objective.lower, objective.upper),
            maxiter=budget,
            tol=0,
            atol=_LEAST_SPREAD,
            polish=False,
            integrality=objective.is_integer,
            seed=random,
        )
