"""Any optimizer of nevergrad, driven as the study's authors did."""

import warnings

import nevergrad as ng

from bbselect.errors import unknown
from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER


def solve(objective: Objective, dimension: int, budget: int, seed: int, *, name: str) -> None:
    if name not in ng.optimizers.registry:
        raise unknown("nevergrad optimizer", name, ng.optimizers.registry)
    space = ng.p.Array(shape=(dimension,)).set_bounds(LOWER, UPPER)
    space.random_state.seed(seed)
    with warnings.catch_warnings(action="ignore"):
        optimizer = ng.optimizers.registry[name](space, budget=budget)
        try:
            for _ in range(budget):
                candidate = optimizer.ask()
                optimizer.tell(candidate, objective(candidate.value))
        finally:
            _end_thread(optimizer)


def _end_thread(optimizer: ng.optimizers.base.Optimizer) -> None:
    """SciPy's methods run in a thread, which would keep the interpreter from exiting."""
    if messaging := getattr(optimizer, "_messaging_thread", None):
        messaging.stop()
        messaging._thread.join()
