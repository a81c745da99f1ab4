"""Any configuration of the modular CMA-ES, which by default starts at the centre of the box."""

import warnings
from typing import Any

import numpy as np
from modcma import ModularCMAES

from bbselect.optimizers.protocol import Objective


def solve(objective: Objective, dimension: int, budget: int, seed: int, **settings: Any) -> None:
    settings = {"x0": np.zeros((dimension, 1)), "bound_correction": "saturate", **settings}
    with warnings.catch_warnings(action="ignore"):
        ModularCMAES(objective, dimension, budget=budget, **settings).run()
