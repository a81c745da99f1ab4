"""The kinds of episode that the policy chooses from: which search, from where, and how widely."""

import math
from typing import NamedTuple

import numpy as np

STRATEGY, DESCENT, COORDINATES, POPULATION = range(4)
SEARCHES = ("CMA-ES", "quasi-Newton", "coordinate search", "population")

# Where an episode starts. The first one of a run starts near the centre for `ANYWHERE`.
ANYWHERE, BEST, NEAR_BEST, PARTLY_BEST, KEPT_SHAPE, KEPT = range(6)


class Episode(NamedTuple):
    """Its radius is log-uniform between two limits, in a box of width 10.

    With `KEPT_SHAPE`, they are multiples of the radius of the CMA-ES that found the best point.
    `size` multiplies a CMA-ES's population, and is a population's share of the remaining budget.
    """

    search: int
    origin: int
    least_radius: float = 1.0
    largest_radius: float = 1.0
    size: float = 1.0


AFFORDABLE = 0.0  # as the size of a CMA-ES: the largest that can converge in the remaining budget

EPISODES = (
    Episode(STRATEGY, ANYWHERE, 2.0, 2.5),
    Episode(STRATEGY, ANYWHERE, 2.0, 3.0, size=3),
    Episode(STRATEGY, ANYWHERE, 2.0, 3.0, size=AFFORDABLE),
    Episode(STRATEGY, ANYWHERE, 0.3, 1.0),
    Episode(STRATEGY, BEST, 0.5, 2.5),
    Episode(STRATEGY, BEST, 0.05, 0.5),
    Episode(STRATEGY, BEST, 0.002, 0.05),
    Episode(STRATEGY, BEST, 0.5, 2.5, size=4),
    Episode(STRATEGY, BEST, 0.03, 0.5, size=4),
    Episode(STRATEGY, BEST, 0.2, 1.5, size=AFFORDABLE),
    Episode(STRATEGY, KEPT_SHAPE, 5.0, 200.0),
    Episode(STRATEGY, KEPT_SHAPE, 5.0, 500.0, size=4),
    Episode(STRATEGY, KEPT),
    Episode(DESCENT, BEST),
    Episode(DESCENT, KEPT_SHAPE),
    Episode(DESCENT, ANYWHERE, 1.0, 3.0),
    Episode(DESCENT, NEAR_BEST, 0.1, 1.5),
    Episode(DESCENT, PARTLY_BEST, 0.3, 1.0),
    Episode(COORDINATES, BEST),
    Episode(POPULATION, ANYWHERE, math.inf, math.inf, size=0.25),
    Episode(POPULATION, ANYWHERE, math.inf, math.inf, size=0.9),
    Episode(POPULATION, BEST, 0.3, 2.0, size=0.4),
)
TABLE = np.array(
    [tuple(it) for it in EPISODES], [(name, kind) for name, kind in Episode.__annotations__.items()]
)
