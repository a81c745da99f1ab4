"""From the log of a run to its hitting times, and back as far as they tell."""

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.running.targets import LOG_TARGETS, TARGETS

_ABOVE_ALL_TARGETS = 10 ** float(2 * LOG_TARGETS[0] - LOG_TARGETS[1])


def hitting_times(evaluations: Floats, precisions: Floats) -> Floats:
    """(targets,) from the logged evaluations (n,), in order, and their precisions (n,)."""
    best = np.minimum.accumulate(np.where(np.isnan(precisions), np.inf, precisions))
    return np.append(evaluations, np.inf)[np.searchsorted(-best, -TARGETS)]


def staircase(times: Floats, evaluations: int, precision: float) -> tuple[Ints, Floats]:
    """The log that has these hitting times (targets,), from evaluation 1 to the last.

    The last precision is exact. The others are rounded up to a target, and before the first target
    to the step above it.
    """
    moments = np.unique(np.concatenate([[1, evaluations], times[np.isfinite(times)]]))
    ladder = np.append(max(_ABOVE_ALL_TARGETS, precision), TARGETS)
    precisions = ladder[np.searchsorted(times, moments, side="right")]
    precisions[-1] = precision
    return moments.astype(np.int64), precisions
