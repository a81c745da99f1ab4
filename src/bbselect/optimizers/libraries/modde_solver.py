"""Any configuration of the modular differential evolution."""

import warnings
from types import SimpleNamespace
from typing import Any

import numpy as np
from modde import ModularDE

from bbselect.arrays import Floats
from bbselect.optimizers.protocol import Objective


class _IohLookalike:
    """An objective with the few attributes of an ioh problem that modde reads."""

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
    x0: Floats | None = None,
    population: Floats | None = None,
    **settings: Any,
) -> None:
    if population is not None:
        settings["lambda_"] = len(population)
    elif lambda_per_dimension:
        settings.setdefault("lambda_", lambda_per_dimension * dimension)
    for name in settings.keys() & {"F", "CR"}:
        settings[name] = np.array(settings[name], np.float64, ndmin=1)  # modde takes arrays only
    given = x0 if population is None else population
    with warnings.catch_warnings(action="ignore"):
        problem = _IohLookalike(objective, dimension)
        settings["inialize_custom_pop"] = given is not None  # modde's own spelling
        optimizer = ModularDE(problem, budget=budget, seed=seed, **settings)
        if given is not None:
            first = np.atleast_2d(given)
            others = optimizer.parameters.sampler(optimizer.parameters.lambda_ - len(first))
            optimizer.initialize_custom_population(np.vstack([first, others]).T)
        optimizer.run()
