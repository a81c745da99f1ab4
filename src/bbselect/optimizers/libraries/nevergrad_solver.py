"""Any optimizer of nevergrad, driven as the study's authors did."""

import warnings

import nevergrad as ng

from bbselect.errors import unknown
from bbselect.optimizers.libraries.nevergrad_repairs import repaired
from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER


def solve(objective: Objective, dimension: int, budget: int, seed: int, *, name: str) -> None:
    if name not in ng.optimizers.registry:
        raise unknown("nevergrad optimizer", name, ng.optimizers.registry)
    space = ng.p.Array(shape=(dimension,)).set_bounds(LOWER, UPPER)
    space.random_state.seed(seed)
    with warnings.catch_warnings(action="ignore"), repaired(seed):
        optimizer = ng.optimizers.registry[name](space, budget=budget)
        for _ in range(budget):
            candidate = optimizer.ask()
            optimizer.tell(candidate, objective(candidate.value))
