"""MA-BBOB evaluation on the paper's mix of problems, against ioh's batch call."""

import numpy as np

from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.instances import FUNCTIONS
from bbselect.problems.library import ioh_problem
from bbselect.problems.many_affine import ManyAffine
from benchmarks.comparison import Comparison, cpu_seconds

DIMENSIONS = (2, 5, 10, 20)
POINTS = 500
TARGET = 6
# The paper has ten times as many problems with each of 2 to 5 components as with each of 6 to 24.
COMPONENT_COUNTS = [*range(2, 6)] * 10 + [*range(6, FUNCTIONS + 1)]


def _problem(components: int, dimension: int, random: np.random.Generator) -> ManyAffine:
    weights = np.zeros(FUNCTIONS)
    weights[random.choice(FUNCTIONS, components, replace=False)] = random.random(components)
    instances = random.integers(1, 100, FUNCTIONS, endpoint=True)
    return ManyAffine(weights / weights.sum(), instances, random.uniform(LOWER, UPPER, dimension))


def _compare(dimension: int) -> Comparison:
    random = np.random.default_rng(dimension)
    ours = [_problem(components, dimension, random) for components in COMPONENT_COUNTS]
    theirs = [ioh_problem(problem) for problem in ours]
    points = random.uniform(LOWER, UPPER, (POINTS, dimension))
    rows = points.tolist()  # ioh reads lists faster than arrays
    return Comparison(
        job=f"MA-BBOB evaluation, {dimension}d",
        peer="ioh's batch call",
        our_seconds=cpu_seconds(lambda: [problem(points) for problem in ours]),
        peer_seconds=cpu_seconds(lambda: [problem(rows) for problem in theirs]),
        target=TARGET,
    )


def measure() -> list[Comparison]:
    return [_compare(dimension) for dimension in DIMENSIONS]
