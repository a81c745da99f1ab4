"""modcma's (1+1)-ES with the one-fifth success rule, restarted at uniform points."""

import numpy as np
from modcma import c_maes

from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER

_FIRST_SIGMA = 2.0
_LEAST_SIGMA = 1e-12  # a restart follows


def solve(objective: Objective, dimension: int, budget: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    c_maes.utils.set_seed(seed)
    modules = c_maes.parameters.Modules()
    modules.bound_correction = c_maes.options.CorrectionMethod.SATURATE
    for _ in range(budget):
        start = random.uniform(LOWER, UPPER, dimension)
        strategy = c_maes.es.OnePlusOneES(
            dimension, start, objective(start), _FIRST_SIGMA, modules=modules
        )
        while strategy.sigma > _LEAST_SIGMA:
            strategy.step(objective)
