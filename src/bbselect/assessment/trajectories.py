"""Convert between the log of a run and its hitting times."""

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.running.targets import LOG_TARGETS, TARGETS

_ABOVE_ALL_TARGETS = 10 ** float(2 * LOG_TARGETS[0] - LOG_TARGETS[1])


def hitting_times(evaluations: Floats, precisions: Floats, targets: Floats = TARGETS) -> Floats:
    """Return the evaluation that first reaches each target, from a log in the order of time."""
    best = np.minimum.accumulate(np.where(np.isnan(precisions), np.inf, precisions))
    return np.append(evaluations, np.inf)[np.searchsorted(-best, -targets)]


def staircase(
    times: Floats, evaluations: int, precision: float, targets: Floats = TARGETS
) -> tuple[Ints, Floats]:
    """Rebuild a log that has these hitting times, and return its evaluations and precisions.

    The last precision is exact. The others are rounded up to a target, and before the first target
    to the step above it.
    """
    moments = np.unique(np.concatenate([[1, evaluations], times[np.isfinite(times)]]))
    ladder = np.append(max(_ABOVE_ALL_TARGETS, precision), targets)
    precisions = ladder[np.searchsorted(times, moments, side="right")]
    precisions[-1] = precision
    return moments.astype(np.int64), precisions
