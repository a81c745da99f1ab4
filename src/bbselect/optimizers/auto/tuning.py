"""The constants of the four searches that are learned together with the policy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats

# The least value of each, the one that training starts from, and the largest.
RANGES: dict[str, tuple[float, float, float]] = {
    # The quadratic model.
    "share_fitted": (0.5, 0.8, 1.0),  # of the latest points, the best first
    "weight_of_worst": (0.02, 0.25, 1.0),
    "reach_of_weights": (0.3, 3.5, 50.0),  # as a squared distance from the mean, per dimension
    "reach_of_minimum": (0.5, 2.0, 10.0),  # in typical steps
    "trust_to_skip": (0.6, 0.85, 0.98),  # the rank correlation from which it replaces evaluations
    "trust_to_skip_if_partial": (0.7, 0.95, 1.05),
    "trust_to_retry": (0.2, 0.5, 0.9),  # after a few more evaluations, rather than after all
    "trust_to_keep": (0.05, 0.3, 0.7),  # below this, it rests for some generations
    "share_evaluated": (0.02, 0.1, 0.6),  # of a generation, at the least
    # CMA-ES. Factors are relative to the usual choices.
    "least_size": (4.0, 4.6, 9.0),
    "size_per_log_dimension": (1.0, 2.5, 5.0),
    "generations_needed": (3.0, 18.0, 80.0),  # per dimension, for a large population to converge
    "path_horizon": (1.0, 4.0, 10.0),
    "damping_factor": (0.4, 1.0, 2.0),
    "rank_one_factor": (0.3, 1.0, 3.0),
    "rank_mu_factor": (0.5, 1.2, 3.0),
    "share_mirrored": (0.01, 0.2, 1.0),
    # The coordinate search.
    "step_margin": (1e-6, 4e-4, 0.1),  # the gain that STEP aims at, relative to a line's values
    # The population.
    "last_size": (4.0, 6.0, 14.0),
    "last_size_per_dimension": (0.05, 0.5, 2.0),
    "first_size_factor": (0.3, 1.0, 4.0),
    "first_size_by_budget": (0.3, 0.45, 0.7),  # an exponent, as is the next
    "first_size_by_dimension": (0.2, 0.5, 1.0),
    "shrinking_exponent": (0.5, 1.5, 4.0),
    "share_crossed": (0.02, 0.3, 0.9),  # of all trials, whatever the rewards
    "floor_of_moves": (0.005, 0.05, 0.5),
    "spread_of_crossover": (0.05, 0.15, 0.4),
    "share_leading": (0.05, 0.2, 0.5),
    "reflection_factor": (0.2, 0.7, 2.5),
    "least_jump": (1e-5, 1e-2, 1.0),
    "share_onto_bound": (0.03, 0.3, 1.0),
    "learning_rate": (1.0, 10.0, 100.0),  # of F and CR
}

_LEAST, _FIRST, _LARGEST = np.log(list(RANGES.values())).T
_RECORD = np.dtype([(name, "f8") for name in RANGES])


def untrained_tuning() -> Floats:
    return np.log((_FIRST - _LEAST) / (_LARGEST - _FIRST))


def as_record(tuning: Floats) -> NDArray[Any]:
    """Map any real numbers into the ranges, on a log scale."""
    return np.exp(_LEAST + (_LARGEST - _LEAST) / (1 + np.exp(-tuning))).view(_RECORD)
