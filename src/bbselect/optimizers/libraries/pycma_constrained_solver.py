"""pycma's CMA-ES on an augmented Lagrangian, restarted with a doubled population."""

import warnings

import cma
import numpy as np

from bbselect.optimizers.capabilities import DescribedObjective
from bbselect.optimizers.libraries.pycma_solver import DOUBLINGS, OPTIONS, SIGMA

# This is pycma's own way to keep the Lagrangian from making a folder of logs where it runs.
cma.constraints_handler._Logger = cma.logger.LoggerDummy


def solve(objective: DescribedObjective, dimension: int, budget: int, seed: int) -> None:
    """Start at the feasible point, then at uniform points. Each restart has new multipliers."""
    random, start = np.random.default_rng(seed), objective.x0
    with warnings.catch_warnings(action="ignore"):
        for restart in range(budget):
            options = OPTIONS | {"popsize_factor": 2 ** (restart % (DOUBLINGS + 1))}
            lagrangian = cma.ConstrainedFitnessAL(
                objective, objective.constraints, archives=False, logging=0
            )
            # The Lagrangian changes over time, so values that stagnate are no reason to stop.
            strategy = cma.CMAEvolutionStrategy(start, SIGMA, options | {"tolstagnation": 0})
            while not strategy.stop():
                points = strategy.ask()
                strategy.tell(points, list(map(lagrangian, points)))
                lagrangian.update(strategy)
            start = random.uniform(objective.lower, objective.upper)
