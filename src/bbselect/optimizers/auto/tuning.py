"""The constants of the searches that are learned together with the policy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bbselect.arrays import Floats

# The least value of each, the one that training starts from, and the largest.
RANGES: dict[str, tuple[float, float, float]] = {
    # When an episode looks finished.
    "hopeless_gap": (2.0, 10.2, 300.0),  # to the best result, relative to the episode's pace
    "idle_checks": (2.0, 10.9, 20.0),  # in a row, at which it has neither gained nor narrowed
    "least_pace": (1e-18, 1.1e-14, 1e-9),  # relative to the differences of the first values
    # The quadratic model.
    "share_fitted": (0.5, 0.84, 1.0),  # of the latest points, the best first
    "weight_of_worst": (0.02, 0.18, 1.0),
    "reach_of_weights": (0.3, 2.5, 50.0),  # as a squared distance from the mean, per dimension
    "reach_of_minimum": (0.5, 2.6, 10.0),  # in typical steps
    "trust_to_skip": (0.6, 0.72, 0.98),  # the rank correlation from which it replaces evaluations
    "trust_to_skip_if_partial": (0.7, 0.96, 1.05),
    "trust_to_retry": (0.2, 0.39, 0.9),  # after a few more evaluations, rather than after all
    "trust_to_keep": (0.05, 0.16, 0.7),  # below this, it rests for some generations
    "share_evaluated": (0.02, 0.083, 0.6),  # of a generation, at the least
    "foresight_to_skip": (0.3, 0.76, 0.95),  # the rank correlation on new points that lets it skip
    "share_if_surprised": (0.1, 0.3, 0.6),  # is evaluated at the least otherwise
    # CMA-ES. Factors are relative to the usual choices.
    "least_size": (4.0, 4.7, 9.0),
    "size_per_log_dimension": (1.0, 1.9, 5.0),
    "generations_needed": (2.0, 13.0, 40.0),  # per dimension, for a large population to converge
    "path_horizon": (1.0, 6.1, 10.0),
    "damping_factor": (0.4, 0.79, 2.0),
    "rank_one_factor": (0.3, 0.76, 3.0),
    "rank_mu_factor": (0.5, 1.55, 3.0),
    "cooling": (0.01, 0.19, 2.0),  # of σ, while no better point is found
    "pull": (0.02, 1.1, 2.0),  # of the mean towards the best point at such times, times dimension
    "diagonal_speed_up": (0.01, 0.37, 1.0),  # per dimension
    "share_mirrored": (0.01, 0.17, 1.0),
    # The coordinate search.
    "step_margin": (1e-6, 0.0001, 0.1),  # the gain that STEP aims at, relative to a line's values
}

_LEAST, _FIRST, _LARGEST = np.log(list(RANGES.values())).T
_RECORD = np.dtype([(name, "f8") for name in RANGES])


def untrained_tuning() -> Floats:
    return np.log((_FIRST - _LEAST) / (_LARGEST - _FIRST))


def as_record(tuning: Floats) -> NDArray[Any]:
    """Map any real numbers into the ranges, on a log scale."""
    return np.exp(_LEAST + (_LARGEST - _LEAST) / (1 + np.exp(-tuning))).view(_RECORD)
