"""nevergrad's (1+1)-ES with the one-fifth success rule, restarted at uniform points."""

import warnings

import nevergrad as ng
import numpy as np

from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER

_FIRST_SIGMA = 2.0
_PATIENCE = 100  # evaluations without a better value, which shrink σ by 0.84 each


def solve(objective: Objective, dimension: int, budget: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    with warnings.catch_warnings(action="ignore"):
        for _ in range(budget):
            space = ng.p.Array(init=random.uniform(LOWER, UPPER, dimension))
            space.set_mutation(sigma=_FIRST_SIGMA).set_bounds(LOWER, UPPER, method="clipping")
            space.random_state.seed(random.integers(2**32))
            strategy = ng.optimizers.OnePlusOne(space, budget=budget)
            best, stagnant = np.inf, 0
            while stagnant < _PATIENCE:
                candidate = strategy.ask()
                strategy.tell(candidate, value := objective(candidate.value))
                best, stagnant = (value, 0) if value < best else (best, stagnant + 1)
