"""Any optimizer of nevergrad, driven as the study's authors did."""

import warnings
from collections.abc import Mapping
from typing import Any

import nevergrad as ng
import numpy as np
from numpy.typing import ArrayLike

from bbselect.errors import InputError, unknown
from bbselect.optimizers.libraries.nevergrad_repairs import repaired
from bbselect.optimizers.nevergrad_space import default_cma_sigma
from bbselect.optimizers.protocol import Objective
from bbselect.problems.box import LOWER, UPPER


def solve(
    objective: Objective,
    dimension: int,
    budget: int,
    seed: int,
    *,
    name: str,
    options: Mapping[str, Any] | None = None,
    x0: ArrayLike = 0.0,
    sigma0: float | None = None,
) -> None:
    """Run the optimizer of this name, with `options` in place of those that it was configured with.

    `x0` is the initial value of the search space, and `sigma0` the first step size of a CMA-ES.
    """
    if name not in ng.optimizers.registry:
        raise unknown("nevergrad optimizer", name, ng.optimizers.registry)
    configured: Any = ng.optimizers.registry[name]
    changes = dict(options or {})
    if sigma0 is not None:
        changes["scale"] = sigma0 / default_cma_sigma(dimension)
    if changes:
        known = configured.config() if hasattr(configured, "config") else {}
        for option in changes.keys() - known:
            raise InputError(f"nevergrad's {name} has no option {option!r}.")
        configured = type(configured)(**known | changes)
    space = ng.p.Array(init=np.full(dimension, x0, np.float64)).set_bounds(LOWER, UPPER)
    space.random_state.seed(seed)
    with warnings.catch_warnings(action="ignore"), repaired(seed):
        optimizer = configured(space, budget=budget)
        for _ in range(budget):
            candidate = optimizer.ask()
            optimizer.tell(candidate, objective(candidate.value))
