"""The study's problems: random mixtures, and the rescaled BBOB instances."""

import ioh
import numpy as np

from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.instances import FUNCTIONS
from bbselect.problems.many_affine import ManyAffine

INSTANCES = 100


def random_problem(dimension: int, components: int, number: int, seed: int) -> ManyAffine:
    """Draw a mixture. Each has its own random stream, so a small study is part of a larger one."""
    random = np.random.default_rng([seed, dimension, components, number])
    active = random.choice(FUNCTIONS, components, replace=False)
    weights, instances = np.zeros(FUNCTIONS), np.ones(FUNCTIONS, np.int64)
    weights[active] = 1.0 - random.random(components)
    instances[active] = random.integers(1, INSTANCES, components, endpoint=True)
    return ManyAffine(weights / weights.sum(), instances, random.uniform(LOWER, UPPER, dimension))


def rescaled_bbob(dimension: int, function: int, instance: int) -> ManyAffine:
    """Return a BBOB instance on MA-BBOB's scale, with its optimum where BBOB has it."""
    weights = np.arange(1, FUNCTIONS + 1) == function
    optimum = ioh.get_problem(function, instance, dimension).optimum.x
    return ManyAffine(weights.astype(float), np.full(FUNCTIONS, instance), optimum)


def bbob_name(function: int, instance: int) -> str:
    return f"f{function:02}-i{instance}"
