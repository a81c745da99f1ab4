"""Any configuration of the modular differential evolution."""

import warnings
from types import SimpleNamespace
from typing import Any

from modde import ModularDE

from bbselect.arrays import Floats
from bbselect.optimizers.protocol import Objective


class _IohLookalike:
    """The little of an ioh problem that modde reads."""

    def __init__(self, objective: Objective, dimension: int) -> None:
        self._objective = objective
        self.meta_data = SimpleNamespace(n_variables=dimension)
        self.state = SimpleNamespace(evaluations=0, optimum_found=False)

    def __call__(self, point: Floats) -> float:
        self.state.evaluations += 1
        return self._objective(point)


def solve(
    objective: Objective,
    dimension: int,
    budget: int,
    seed: int,
    *,
    lambda_per_dimension: int | None = None,
    **settings: Any,
) -> None:
    if lambda_per_dimension:
        settings["lambda_"] = lambda_per_dimension * dimension
    with warnings.catch_warnings(action="ignore"):
        ModularDE(_IohLookalike(objective, dimension), budget=budget, seed=seed, **settings).run()
