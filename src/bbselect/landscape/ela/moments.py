"""Statistics along the last axis. Each row is reduced alone, so no row affects another."""

from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats

# Computed quantities that vary by less than this share of their size differ by rounding alone.
ROUNDING_NOISE = 1e-12


class Standardised(NamedTuple):
    scores: Floats  # (..., n), of mean 0 and sample standard deviation 1; zeros if constant
    mean: Floats  # (...)
    sd: Floats  # (...)


def standardise(rows: Floats) -> Standardised:
    """Compute standard scores that stay accurate for huge, tiny and nearly equal values."""
    least = rows.min(axis=-1)
    span = rows.max(axis=-1) - least
    scores = rows - least[..., None]
    scores /= _nonzero(span)[..., None]
    mean = scores.mean(axis=-1)
    scores -= mean[..., None]
    sd = _root_mean_square(scores)
    scores /= _nonzero(sd)[..., None]
    return Standardised(scores, least + span * mean, span * sd)


def denoised(rows: Floats) -> Standardised:
    """Standardise computed quantities, treating a row that varies only by rounding as constant."""
    scores, mean, sd = standardise(rows)
    constant = sd <= ROUNDING_NOISE * np.abs(mean)
    scores[constant] = 0.0
    return Standardised(scores, mean, np.where(constant, 0.0, sd))


def correlation(first: Standardised, second: Standardised) -> Floats:
    """Compute Pearson's r, which is NaN where either side is constant."""
    r = np.vecdot(first.scores, second.scores) / (first.scores.shape[-1] - 1)
    return np.where((first.sd > 0) & (second.sd > 0), r, np.nan)


def _root_mean_square(deviations: Floats) -> Floats:
    return np.sqrt(np.vecdot(deviations, deviations) / (deviations.shape[-1] - 1))


def _nonzero(divisor: Floats) -> Floats:
    return np.where(divisor == 0, 1.0, divisor)
