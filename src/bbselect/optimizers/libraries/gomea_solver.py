"""Real-valued GOMEA from the gomea package, set up as nevergrad 1.0.0 did."""

from typing import Any

import gomea
import numpy as np

from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.protocol import Objective

_VALUE_TO_REACH = -1e300  # the package's default, 0, would end a run at any negative value
_bounce, _clip_loss = bounce.py_func, clip_loss.py_func  # type: ignore[attr-defined]


def solve(objective: Objective, dimension: int, budget: int, seed: int) -> None:
    raised: list[BaseException] = []

    class Fitness(gomea.fitness.BBOFitnessFunctionRealValued):
        def objective_function(self, _index: int, variables: Any) -> float:
            # Exceptions cannot cross the C++ code: end the run by a success, and raise after it.
            if not raised:
                try:
                    return _clip_loss(objective(np.array([_bounce(x) for x in variables])))
                except BaseException as error:
                    raised.append(error)
            return 2 * _VALUE_TO_REACH

    # The C++ side keeps no reference to these two.
    fitness = Fitness(dimension, value_to_reach=_VALUE_TO_REACH)
    linkage = gomea.linkage.Univariate()
    gomea.RealValuedGOMEA(
        fitness=fitness,
        linkage_model=linkage,
        lower_init_range=0.0,
        upper_init_range=1.0,
        random_seed=seed,
    ).run()
    if raised:
        raise raised[0]
