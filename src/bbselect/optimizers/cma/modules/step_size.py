"""What the rules that adapt σ measure in a generation."""

import math

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.optimizers.cma.distribution import Distribution, whiten
from bbselect.optimizers.cma.modules.selection import median

RULES = ("csa", "tpa", "msr", "xnes", "m-xnes", "lp-xnes", "psr")
CSA, TPA, MSR, XNES, MEAN_XNES, LOG_NORMAL_XNES, PSR = range(len(RULES))

_SUCCESS_RATIO = 0.25  # at which the population success rule leaves σ as it is


@inline
def default_rate(rule: int, d: int, mu_eff: float) -> float:
    """Return the rule's c_σ, or 0 where that is the tutorial's."""
    if rule in (TPA, MSR):
        return 0.3
    if rule == XNES:
        return mu_eff / (2 * math.log(max(2, d)) * math.sqrt(d))
    if rule == MEAN_XNES:
        return 1.0
    if rule == LOG_NORMAL_XNES:
        return 9 * mu_eff / (10 * math.sqrt(d))
    return 0.4 if rule == PSR else 0.0


@inline
def median_success(ranked: Floats, previous: Floats, lam: int) -> float:
    """Score, from -1 to 1, how many values are below the last generation's median."""
    bar, successes = median(previous), 0
    for value in ranked:
        successes += value < bar
    return 2 / lam * (successes - (lam + 1) / 2)


@inline
def population_success(ranked: Floats, previous: Floats) -> float:
    """Score by how much this generation outranks the last, when the two are ranked together."""
    n = min(len(ranked), len(previous))
    lead = _rank_sum(previous[:n], ranked[:n]) - _rank_sum(ranked[:n], previous[:n])
    return lead / n**2 - _SUCCESS_RATIO


@inline
def _rank_sum(values: Floats, others: Floats) -> int:
    """Count for each value the smaller ones in both ascending arrays, and add up the counts."""
    total, own, foreign = 0, 0, 0
    for value in values:
        while values[own] < value:
            own += 1
        while foreign < len(others) and others[foreign] < value:
            foreign += 1
        total += own + foreign
    return total


@inline
def excess_length(search: Distribution, run: int, weights: Floats, y: Floats, order: Ints) -> float:
    """Return by how much the good steps' squared lengths exceed those of random steps."""
    total = 0.0
    for k in range(len(weights)):
        if weights[k] > 0:
            total += weights[k] * (whiten(search, run, y[order[k]]) - y.shape[1])
    return total


@inline
def weighted_log_sigma(weights: Floats, log_sigmas: Floats, order: Ints) -> float:
    total = 0.0
    for k in range(len(weights)):
        total += max(weights[k], 0.0) * log_sigmas[order[k]]
    return total
