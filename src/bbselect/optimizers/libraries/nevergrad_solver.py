"""Any optimizer of nevergrad, driven as the study's authors did."""

import warnings
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unittest.mock import patch

import cma
import nevergrad as ng

from bbselect.arrays import Floats
from bbselect.errors import InputError, unknown
from bbselect.optimizers.libraries.nevergrad_repairs import repaired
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
    x0: Floats | None = None,
    sigma0: float | None = None,
) -> None:
    """Run the optimizer of this name, with `options` in place of those it was registered with.

    `x0` and `sigma0` set the first mean and step size of a CMA-ES.
    """
    configured = _configured(name, options or {})
    space = ng.p.Array(shape=(dimension,)).set_bounds(LOWER, UPPER)
    space.random_state.seed(seed)
    with (
        warnings.catch_warnings(action="ignore"),
        repaired(seed),
        _starting(configured, x0=x0, sigma0=sigma0),
    ):
        optimizer = configured(space, budget=budget)
        for _ in range(budget):
            candidate = optimizer.ask()
            optimizer.tell(candidate, objective(candidate.value))


def _configured(name: str, options: Mapping[str, Any]) -> Any:
    if name not in ng.optimizers.registry:
        raise unknown("nevergrad optimizer", name, ng.optimizers.registry)
    registered: Any = ng.optimizers.registry[name]
    if not options:
        return registered
    known = registered.config() if hasattr(registered, "config") else {}
    for option in options.keys() - known:
        raise unknown(f"option of {name}", option, known)
    return type(registered)(**{**known, **options})


def _starting(configured: Any, **start: Any) -> AbstractContextManager[Any]:
    """Hand the start straight to pycma.

    nevergrad can only shift the whole space to a start. That rounds the points, so pycma no longer
    recognises them as its own, and shortens their steps.
    """
    given = {name: value for name, value in start.items() if value is not None}
    if not given:
        return nullcontext()
    if not isinstance(configured, ng.families.ParametrizedCMA):
        raise InputError(f"In nevergrad, only a CMA-ES takes {' and '.join(given)}.")
    strategy = cma.CMAEvolutionStrategy
    return patch.object(cma, "CMAEvolutionStrategy", lambda **usual: strategy(**usual | given))
