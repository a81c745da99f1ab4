"""Any configuration of the modular CMA-ES, which by default starts at the centre of the box."""

import warnings
from typing import Any

import numpy as np
from modcma import ModularCMAES

from bbselect.optimizers.protocol import Objective


class _Repaired(ModularCMAES):
    """modcma without two faults, which the compiled engine does not have either."""

    def adapt(self) -> None:
        parameters = self.parameters
        # modcma looks up this rank even if selection has left fewer candidates, and then fails.
        rank = round(0.1 + parameters.lambda_ / 4)
        parameters.flat_fitness_index = min(rank, parameters.population.n - 1)
        mean, last_mean = parameters.m, parameters.m_old
        super().adapt()
        # After a restart, `tpa` reads the last mean from uninitialised memory. That mostly holds
        # the mean before the restart, but no seed could repeat a run that relies on it.
        if parameters.m_old is not last_mean:
            parameters.m_old = mean


def solve(objective: Objective, dimension: int, budget: int, seed: int, **settings: Any) -> None:
    settings = {"x0": np.zeros((dimension, 1)), "bound_correction": "saturate", **settings}
    with warnings.catch_warnings(action="ignore"):
        _Repaired(objective, dimension, budget=budget, **settings).run()
