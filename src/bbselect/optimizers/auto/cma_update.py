"""How `auto`'s CMA-ES learns from a ranked generation. The symbols are those of `cma_state`."""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, routine, spliced
from bbselect.jit.rows import dot
from bbselect.optimizers.auto.archive import Archive, clip
from bbselect.optimizers.auto.cma_state import (
    FIRST_OF_C,
    MEAN,
    P_C,
    P_SIGMA,
    Strategy,
    largest_variance,
    refactorise,
)
from bbselect.optimizers.auto.linear_algebra import (
    add_multiple,
    fill,
    multiply_transposed,
    total_of,
)

_LARGEST_RADIUS = 5.0
_SMALLEST_RADIUS = 1e-14
_GENERATIONS_UNTIL_STUCK = 3


@routine
def update(es: Strategy, archive: Archive) -> bool:
    """Learn from the ranking in `queue`, and say whether the distribution is still sound."""
    status, d = es.status[0], len(es.U)
    status.generation += 1
    status.stale += 1
    squared_length = _move(es, archive)
    _adapt_covariance(es, archive)
    radius = archive.summary[0].radius = _adapt_step_size(es, archive, squared_length)
    # In high dimensions C changes slowly, and factorising it would dominate the cost.
    status.unfactorised += 1
    is_due = status.unfactorised * (status.c_1 + status.c_mu) * d > 0.3
    return radius > _SMALLEST_RADIUS and (not is_due or refactorise(es))


@spliced
def _move(es: Strategy, archive: Archive) -> float:
    """Move the mean and extend both paths. Return the squared length of p_σ, without its bias."""
    status, now, d = es.status[0], es.distribution[0], len(es.U)
    y_w, z_w, longest = es.steps[1], es.steps[2][:d], math.sqrt(d) + 2 * d / (d + 2)
    fill(z_w, 0.0)
    for rank in range(status.size):
        z = es.z[es.queue[rank]]
        length = math.sqrt(dot(z, z))
        # A candidate from the model, or one moved onto a bound, can be unlike any that is drawn.
        if length > longest and not es.is_drawn[es.queue[rank]]:
            add_multiple(longest / length - 1.0, z, z)
        add_multiple(max(es.weights[rank], 0.0), z, z_w)
    multiply_transposed(es.U, z_w, y_w)

    c_sigma, c_c, p_sigma, p_c = status.c_sigma, status.c_c, now[P_SIGMA], now[P_C]
    # A search that is stuck drifts back to its best point, which helps most in few dimensions.
    is_stuck = status.stale > _GENERATIONS_UNTIL_STUCK and status.least < math.inf
    pull = min(archive.tuning[0].pull / d, 1.0) if is_stuck else 0.0
    for j in range(d):
        now[MEAN, j] += pull * (es.best[j] - now[MEAN, j])
        now[MEAN, j] = clip(now[MEAN, j] + status.sigma * y_w[j])  # (42)
        p_sigma[j] *= 1 - c_sigma
    add_multiple(math.sqrt(c_sigma * (2 - c_sigma) * status.mu_eff), z_w, p_sigma)  # (43)
    variance = 1 - math.exp(2 * status.generation * math.log(1 - c_sigma))
    squared_length: float = dot(p_sigma, p_sigma) / variance
    h_sigma = squared_length < (2 + 4 / (d + 1)) * d
    for j in range(d):
        p_c[j] = (1 - c_c) * p_c[j] + h_sigma * math.sqrt(c_c * (2 - c_c) * status.mu_eff) * y_w[j]
    return squared_length


@spliced
def _adapt_covariance(es: Strategy, archive: Archive) -> None:
    status, d, p_c = es.status[0], len(es.U), es.distribution[0, P_C]
    C, y, variances = es.distribution[0, FIRST_OF_C:], es.steps[0], es.steps[1][:d]
    decay = 1 - status.c_1
    for rank in range(status.size):
        decay -= status.c_mu * _weight_for_c(es, rank)
    for i in range(d):
        variances[i] = C[i, i]
        for j in range(i, d):
            C[i, j] = decay * C[i, j] + status.c_1 * p_c[i] * p_c[j]
    for rank in range(status.size):
        z, weight = es.z[es.queue[rank]], status.c_mu * _weight_for_c(es, rank)
        if weight < 0.0:
            weight *= d / max(dot(z, z), 1e-3)  # (46)
        multiply_transposed(es.U, z, y)
        for i in range(d):
            add_multiple(weight * y[i], y[i:d], C[i][i:])  # (47)
    if d > 4:
        _speed_up_diagonal(es, archive.tuning[0].diagonal_speed_up * (d - 4), variances)


@spliced
def _adapt_step_size(es: Strategy, archive: Archive, squared_length: float) -> float:
    """Return the length of the steps along the widest coordinate."""
    status, d = es.status[0], len(es.U)
    chi = math.sqrt(d) * (1 - 1 / (4 * d) + 1 / (21 * d * d))
    # Where values are rugged, σ would wander for long. So it cools while nothing better is found.
    cooling = archive.tuning[0].cooling * min(status.stale / (10 + 2 * d), 3.0)
    change = status.c_sigma / status.d_sigma * (math.sqrt(squared_length) / chi - 1 - cooling)
    status.sigma *= math.exp(min(change, 1.0) + 0.3 * (status.flat > 0))  # (44)
    deviation = math.sqrt(largest_variance(es.distribution[0]))
    status.sigma = min(status.sigma, _LARGEST_RADIUS / deviation)
    return float(status.sigma * deviation)


@inline
def _weight_for_c(es: Strategy, rank: int) -> float:
    """Were the model's proposal punished for failing, the direction of descent would narrow."""
    return es.weights[rank] if es.is_drawn[es.queue[rank]] else max(es.weights[rank], 0.0)


@routine
def _speed_up_diagonal(es: Strategy, factor: float, before: Floats) -> None:
    """Amplify the latest change of the variances, which were `before`.

    They are only d numbers, so they can be learned faster than all of C, unless the coordinates are
    correlated. See Akimoto and Hansen (2020), "Diagonal Acceleration for Covariance Matrix
    Adaptation Evolution Strategies".
    """
    C, d, scales, correlation = es.distribution[0, FIRST_OF_C:], len(before), before, 1.0
    for j in range(d):
        correlation = max(correlation, before[j] / es.U[j, j] ** 2)
        scales[j] = C[j, j] / before[j]
    usual, rate = total_of(scales) / d, 0.5 * factor / max(1.0, 2.0 * correlation - 2.0)
    for j in range(d):
        scales[j] = math.exp(min(rate * (scales[j] - usual), 0.5))
    for i in range(d):
        for j in range(i, d):
            C[i, j] *= scales[i] * scales[j]
            es.U[i, j] *= scales[j]
