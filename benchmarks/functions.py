"""MA-BBOB evaluation on the paper's mix of problems, against ioh's batch call."""

import numpy as np

from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.library import ioh_problem
from benchmarks.comparison import Comparison, cpu_seconds
from benchmarks.problems import paper_mix

DIMENSIONS = (2, 5, 10, 20)
POINTS = 500
TARGET = 6


def _compare(dimension: int) -> Comparison:
    random = np.random.default_rng(dimension)
    ours = paper_mix(dimension)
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
