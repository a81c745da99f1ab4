"""Real-valued GOMEA from the gomea package, set up as nevergrad 1.0.0 did."""

from typing import Any

import gomea
import numpy as np
from numpy.typing import ArrayLike

from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.protocol import Objective

_CENTRE = 0.5  # of the cube in which the package starts
_VALUE_TO_REACH = -1e300  # the package's default, 0, would end a run at any negative value
_bounce, _clip_loss = bounce.py_func, clip_loss.py_func  # type: ignore[attr-defined]


def solve(
    objective: Objective,
    dimension: int,
    budget: int,
    seed: int,
    *,
    x0: ArrayLike = _CENTRE,
    sigma0: float = 0.5,
    base_population_size: int = 10,
) -> None:
    # The package takes one range for all coordinates, so its whole search is shifted to `x0`.
    shift = np.subtract(x0, _CENTRE)
    raised: list[BaseException] = []

    class Fitness(gomea.fitness.BBOFitnessFunctionRealValued):
        def objective_function(self, _index: int, variables: Any) -> float:
            # An exception cannot cross the C++ code, so report success now and raise it later.
            if not raised:
                try:
                    point = np.array([_bounce(x) for x in np.add(variables, shift).tolist()])
                    return _clip_loss(objective(point))
                except BaseException as error:
                    raised.append(error)
            return 2 * _VALUE_TO_REACH

    # The C++ side keeps no reference to these two.
    fitness = Fitness(dimension, value_to_reach=_VALUE_TO_REACH)
    linkage = gomea.linkage.Univariate()
    gomea.RealValuedGOMEA(
        fitness=fitness,
        linkage_model=linkage,
        lower_init_range=_CENTRE - sigma0,
        upper_init_range=_CENTRE + sigma0,
        base_population_size=base_population_size,
        random_seed=seed,
    ).run()
    if raised:
        raise raised[0]
