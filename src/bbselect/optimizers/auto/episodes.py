"""The kinds of episode that the policy chooses from: which search, from where, and how widely."""

import math
from typing import NamedTuple

import numpy as np

STRATEGY, DESCENT, COORDINATES = range(3)
SEARCHES = ("CMA-ES", "quasi-Newton", "coordinate search")

# Where an episode starts. `ANYWHERE` is near the centre in a run's first episode. `PARTLY_BEST`
# redraws a few coordinates of the best point. `KEPT_SHAPE` starts at the best point with the shape
# that was learned there, and `KEPT` takes up the search that found it.
ANYWHERE, BEST, PARTLY_BEST, KEPT_SHAPE, KEPT = range(5)


class Episode(NamedTuple):
    """Its radius is log-uniform between two limits, in a box of width 10.

    The population of a CMA-ES is sized to converge within its `share` of the remaining budget, and
    is at most `size` times the usual one.
    """

    search: int
    origin: int
    least_radius: float = 1.0
    largest_radius: float = 1.0
    size: float = 1.0
    share: float = 1.0


EPISODES = (
    Episode(STRATEGY, ANYWHERE, 2.0, 3.0),
    Episode(STRATEGY, ANYWHERE, 2.5, 4.0, size=3),
    Episode(STRATEGY, ANYWHERE, 2.0, 3.0, size=math.inf),
    Episode(STRATEGY, ANYWHERE, 2.0, 3.0, size=math.inf, share=0.25),
    Episode(STRATEGY, BEST, 0.5, 2.5),
    Episode(STRATEGY, BEST, 0.03, 0.5),
    Episode(STRATEGY, BEST, 1.0, 4.0, size=3),
    Episode(STRATEGY, BEST, 0.05, 0.7, size=4),
    Episode(STRATEGY, BEST, 0.3, 2.0, size=math.inf, share=0.5),
    Episode(STRATEGY, KEPT_SHAPE, 0.5, 3.0, size=4),
    Episode(STRATEGY, KEPT, size=math.inf),
    Episode(DESCENT, BEST),
    Episode(DESCENT, KEPT_SHAPE),
    Episode(DESCENT, ANYWHERE, 1.0, 3.0),
    Episode(DESCENT, PARTLY_BEST, 0.3, 1.0),
    Episode(COORDINATES, BEST),
)
TABLE = np.array(
    [tuple(it) for it in EPISODES], [(name, kind) for name, kind in Episode.__annotations__.items()]
)
