"""An active CMA-ES that evaluates only as many of its candidates as its model cannot rank.

The model's minimum joins each generation. The covariance matrix is C = UᵀU, with a triangular U.
Symbols and equation numbers are from Hansen (2016), "The CMA Evolution Strategy: A Tutorial".
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Bools, Floats, Ints
from bbselect.jit.decorators import inline, routine, spliced
from bbselect.jit.rows import dot, padded
from bbselect.optimizers.auto import quadratic_model
from bbselect.optimizers.auto.archive import (
    ROUNDING,
    Archive,
    Records,
    chance,
    clip,
    copy,
    gaussian,
)
from bbselect.optimizers.auto.linear_algebra import (
    add_multiple,
    factorise,
    fill,
    multiply_transposed,
    solve_transposed,
)
from bbselect.optimizers.auto.quadratic_model import Model
from bbselect.optimizers.ranking import argsort_into

_LARGEST_RADIUS = 5.0
_SMALLEST_RADIUS = 1e-14
_MOST_FLAT_GENERATIONS = 4
_MOST_IDLE_GENERATIONS = 16  # without a fit, after the model has failed again and again

_STATUS = np.dtype(
    [(name, "i8") for name in ("size", "generation", "first_stored", "flat", "unfactorised")]
    + [(name, "i8") for name in ("told", "wanted", "idle", "patience")]
    + [(name, "f8") for name in ("sigma", "mu_eff", "c_sigma", "d_sigma", "c_c", "c_1", "c_mu")]
)
_MEAN, _P_SIGMA, _P_C, _FIRST_OF_C = range(4)


class Strategy(NamedTuple):
    """The second of each pair keeps the distribution that found the best point, to be resumed."""

    status: Records  # (2,) of _STATUS
    distribution: Floats  # (2, 3 + d, d) the mean, p_σ, p_c, and the upper triangle of C
    U: Floats  # (d, d)
    weights: Floats  # (λ,)
    x: Floats  # (λ, d) the candidates, inside the box
    z: Floats  # (λ, d) the same as x = mean + σ Uᵀz
    values: Floats  # (λ,) true or predicted
    is_drawn: Bools  # (λ,) False if the model proposed it, or it was moved onto a bound
    queue: Ints  # (λ,) the candidates in the order in which they are evaluated
    steps: Floats  # (3, d) scratch
    model: Model


def new_strategy(dimension: int, largest_size: int) -> Strategy:
    d = dimension
    return Strategy(
        status=np.zeros(2, _STATUS),
        distribution=np.zeros((2, _FIRST_OF_C + d, d)),
        U=padded(d, d),
        weights=np.zeros(largest_size),
        x=np.zeros((largest_size, d)),
        z=np.zeros((largest_size, d)),
        values=np.zeros(largest_size),
        is_drawn=np.zeros(largest_size, np.bool_),
        queue=np.zeros(largest_size, np.int64),
        steps=padded(3, d),
        model=quadratic_model.new_model(d),
    )


@routine
def begin(
    es: Strategy, archive: Archive, mean: Floats, radius: float, size: int, inherits: bool
) -> None:
    """Start with steps of about `radius`, round or else shaped like those of the kept search."""
    status, now, kept, d = es.status[0], es.distribution[0], es.distribution[1], len(mean)
    copy(mean, now[_MEAN])
    fill(now[_P_SIGMA], 0.0)
    fill(now[_P_C], 0.0)
    widest = _largest_variance(kept)
    for i in range(d):
        for j in range(i, d):
            inherited = kept[_FIRST_OF_C + i, j] / widest if inherits else 0.0
            now[_FIRST_OF_C + i, j] = inherited + (i == j) * (1e-8 if inherits else 1.0)
    status.sigma, status.generation = radius, 0
    _prepare(es, archive, size)


@routine
def keep(es: Strategy) -> None:
    _transfer(es, 0, 1)


@routine
def keep_shape(es: Strategy, point: Floats, matrix: Floats, radius: float) -> None:
    """Keep what another search has learnt: an inverse Hessian has the shape of a good C."""
    kept, status = es.distribution[1], es.status[1]
    copy(point, kept[_MEAN])
    fill(kept[_P_SIGMA], 0.0)
    fill(kept[_P_C], 0.0)
    for i in range(len(point)):
        copy(matrix[i], kept[_FIRST_OF_C + i])
    widest = _largest_variance(kept)
    for i in range(len(point)):
        for j in range(len(point)):
            kept[_FIRST_OF_C + i, j] = kept[_FIRST_OF_C + i, j] / widest + 1e-10 * (i == j)
    status.sigma, status.generation, status.size = radius, 0, 0


@routine
def write_kept_shape(es: Strategy, matrix: Floats) -> None:
    kept = es.distribution[1]
    for i in range(len(matrix)):
        for j in range(i, len(matrix)):
            matrix[i, j] = matrix[j, i] = kept[_FIRST_OF_C + i, j]


@routine
def resume(es: Strategy, archive: Archive, least_size: int) -> None:
    _transfer(es, 1, 0)
    _prepare(es, archive, max(es.status[1].size, least_size))


@inline
def kept_radius(es: Strategy) -> float:
    """0 if no search has been kept."""
    return es.status[1].sigma * math.sqrt(_largest_variance(es.distribution[1]))


@inline
def _transfer(es: Strategy, source: int, target: int) -> None:
    old, new = es.status[source], es.status[target]
    new.size, new.generation, new.sigma = old.size, old.generation, old.sigma
    for row in range(es.distribution.shape[1]):
        copy(es.distribution[source, row], es.distribution[target, row])


@inline
def _largest_variance(distribution: Floats) -> float:
    largest = 0.0
    for i in range(distribution.shape[1]):
        largest = max(largest, distribution[_FIRST_OF_C + i, i])
    return largest


@routine
def _prepare(es: Strategy, archive: Archive, size: int) -> None:
    """Set the strategy parameters for a population of about this size."""
    status, d, width = es.status[0], len(es.U), archive.summary[0].width
    lam = status.size = min(-(-size // width) * width, len(es.weights))
    status.first_stored = archive.summary[0].stored
    status.flat = status.told = status.idle = status.patience = es.model.terms[0] = 0
    status.wanted = lam
    weights, mu = es.weights[:lam], lam // 2
    for i in range(lam):
        weights[i] = math.log((lam + 1) / 2) - math.log(i + 1)  # (49)
    positive, negative = _sum(weights[:mu]), -_sum(weights[mu:])
    mu_eff = status.mu_eff = positive**2 / dot(weights[:mu], weights[:mu])
    status.c_sigma = (mu_eff + 2) / (d + mu_eff + archive.tuning[0].path_horizon)
    status.d_sigma = archive.tuning[0].damping_factor * (
        1 + 2 * max(0.0, math.sqrt((mu_eff - 1) / (d + 1)) - 1) + status.c_sigma
    )
    status.c_c = (4 + mu_eff / d) / (d + 4 + 2 * mu_eff / d)  # (56)
    c_1 = status.c_1 = min(
        0.3, archive.tuning[0].rank_one_factor * 2 / ((d + 1.3) ** 2 + mu_eff)
    )  # (57)
    c_mu = (
        archive.tuning[0].rank_mu_factor
        * 2
        * (mu_eff - 1.75 + 1 / mu_eff)
        / ((d + 2) ** 2 + mu_eff)
    )
    c_mu = status.c_mu = min(0.9 - c_1, c_mu)  # (58)
    mu_eff_negative = negative**2 / dot(weights[mu:], weights[mu:])
    alpha = min(1 + c_1 / c_mu, 1 + 2 * mu_eff_negative / (mu_eff + 2))  # (50), (51)
    alpha = min(alpha, (1 - c_1 - c_mu) / (d * c_mu))  # (52)
    for i in range(lam):
        weights[i] *= 1 / positive if i < mu else alpha / negative  # (53)
    if not _factorise(es):  # A kept C may be the one that ended its search, so start from a sphere.
        for i in range(d):
            fill(es.distribution[0, _FIRST_OF_C + i], 0.0)
            es.distribution[0, _FIRST_OF_C + i, i] = 1.0
        _factorise(es)


@inline
def _sum(numbers: Floats) -> float:
    total = 0.0
    for number in numbers:
        total += number
    return total


@routine
def _factorise(es: Strategy) -> bool:
    d = len(es.U)
    es.status[0].unfactorised = 0
    for i in range(d):
        copy(es.distribution[0, _FIRST_OF_C + i][i:], es.U[i][i:d])
        es.U[i, i] *= 1.0 + 1e-14
    return factorise(es.U, d, d)


@spliced
def ask(es: Strategy, archive: Archive, points: Floats) -> int:
    status = es.status[0]
    if status.told == 0:
        _sample(es, archive)
    width = archive.summary[0].width
    status.wanted = min(-(-status.wanted // width) * width, status.size)
    for k in range(status.told, status.wanted):
        copy(es.x[es.queue[k]], points[k - status.told])
    return status.wanted - status.told


@routine
def _sample(es: Strategy, archive: Archive) -> None:
    """Draw a generation, and queue it with the most promising candidates first."""
    status, mean, y = es.status[0], es.distribution[0, _MEAN], es.steps[0]
    d, has_model = len(mean), es.model.terms[0] > 0
    reach = archive.tuning[0].reach_of_minimum * (math.sqrt(d) + 1)
    for k in range(status.size):
        x, z = es.x[k], es.z[k]
        is_off_course = k == 0 and has_model and quadratic_model.minimise(es.model, x, reach)
        if not is_off_course:
            is_mirrored = (
                k % 2 == 0 and k > 0 and chance(archive) < archive.tuning[0].share_mirrored
            )
            for j in range(d):
                z[j] = -es.z[k - 1, j] if is_mirrored else gaussian(archive)
            multiply_transposed(es.U, z, y)  # (39)
            for j in range(d):
                x[j] = mean[j] + status.sigma * y[j]  # (40)
        for j in range(d):
            is_off_course |= clip(x[j]) != x[j]
            x[j] = clip(x[j])
        es.is_drawn[k] = not is_off_course
        if is_off_course:
            for j in range(d):
                z[j] = (x[j] - mean[j]) / status.sigma
            solve_transposed(es.U, z)
        es.values[k] = quadratic_model.predict(es.model, x) if has_model else k
    argsort_into(es.values, status.size, es.queue)


@spliced
def tell(es: Strategy, archive: Archive, values: Floats) -> bool:
    """Take the values of what was asked, and say whether the search can go on."""
    status = es.status[0]
    for k in range(len(values)):
        es.values[es.queue[status.told + k]] = values[k]
    status.told += len(values)
    if status.told < status.size:
        trust = _refit(es, archive)
        if trust < _trust_to_skip(es, archive) or not _all_finite(es):
            status.wanted = (
                2 * status.told + 1 if trust > archive.tuning[0].trust_to_retry else status.size
            )
            return True
    _report_spread(es, archive)
    if status.told < status.size:
        for k in range(status.size):
            es.values[k] = quadratic_model.predict(es.model, es.x[k])
    argsort_into(es.values, status.size, es.queue)
    is_sound = _update(es, archive)
    _plan_generation(es, archive)
    return is_sound and status.flat < _MOST_FLAT_GENERATIONS


@inline
def _all_finite(es: Strategy) -> bool:
    """The model knows nothing of points that failed."""
    for k in range(es.status[0].told):  # noqa: SIM110
        if es.values[es.queue[k]] == math.inf:
            return False
    return True


@spliced
def _refit(es: Strategy, archive: Archive) -> float:
    status, summary = es.status[0], archive.summary[0]
    count, mean = summary.stored - status.first_stored, es.distribution[0, _MEAN]
    summary.trust = max(
        quadratic_model.fit(es.model, archive, count, mean, es.U, status.sigma), 0.0
    )
    return summary.trust


@routine
def _report_spread(es: Strategy, archive: Archive) -> None:
    """How far the middle of the latest values lies above the least. At 0 the search is flat."""
    status, summary, latest = es.status[0], archive.summary[0], es.model.values
    count = min(summary.stored - status.first_stored, status.size, len(latest))
    quadratic_model.rank_latest(es.model, archive, count)
    least = latest[es.model.order[0]] if count else 0.0
    summary.spread = latest[es.model.order[count // 2]] - least if count else 0.0
    is_flat = summary.spread <= ROUNDING * abs(least)
    status.flat = status.flat + 1 if is_flat else 0


@spliced
def _plan_generation(es: Strategy, archive: Archive) -> None:
    """Refit the model, unless it has been of no use, and decide how many to evaluate at first."""
    status = es.status[0]
    evaluated, status.told, status.wanted = status.told, 0, status.size
    if status.idle > 0:
        status.idle -= 1
        return
    trust = archive.summary[0].trust if evaluated < status.size else _refit(es, archive)
    if trust >= _trust_to_skip(es, archive):
        status.wanted = max(
            int(1 + archive.tuning[0].share_evaluated * status.size), evaluated // 3
        )
    if trust < archive.tuning[0].trust_to_keep and status.generation > 2:
        status.patience = min(2 * status.patience + 1, _MOST_IDLE_GENERATIONS)
        status.idle, es.model.terms[0] = status.patience, 0
    else:
        status.patience = 0


@inline
def _weight_for_c(es: Strategy, rank: int) -> float:
    return es.weights[rank] if es.is_drawn[es.queue[rank]] else max(es.weights[rank], 0.0)


@inline
def _trust_to_skip(es: Strategy, archive: Archive) -> float:
    """A model without products fits its own points more easily than it ranks new ones."""
    tuning, d = archive.tuning[0], len(es.U)
    is_full = 2 * es.model.terms[0] == (d + 1) * (d + 2)
    return tuning.trust_to_skip if is_full else tuning.trust_to_skip_if_partial


@routine
def _update(es: Strategy, archive: Archive) -> bool:
    """Learn from the ranking in `queue`, and say whether the distribution is still sound."""
    status, now = es.status[0], es.distribution[0]
    d, y, y_w, z_w = len(es.U), es.steps[0], es.steps[1], es.steps[2][: len(es.U)]
    longest = math.sqrt(d) + 2 * d / (d + 2)
    fill(z_w, 0.0)
    for rank in range(status.size):
        z = es.z[es.queue[rank]]
        length = math.sqrt(dot(z, z))
        # A candidate from the model, or one moved onto a bound, can be unlike any that is drawn.
        if length > longest and not es.is_drawn[es.queue[rank]]:
            add_multiple(longest / length - 1.0, z, z)
        add_multiple(max(es.weights[rank], 0.0), z, z_w)
    multiply_transposed(es.U, z_w, y_w)

    c_sigma, c_c, p_sigma, p_c = status.c_sigma, status.c_c, now[_P_SIGMA], now[_P_C]
    status.generation += 1
    for j in range(d):
        now[_MEAN, j] = clip(now[_MEAN, j] + status.sigma * y_w[j])  # (42)
        p_sigma[j] *= 1 - c_sigma
    add_multiple(math.sqrt(c_sigma * (2 - c_sigma) * status.mu_eff), z_w, p_sigma)  # (43)
    variance = 1 - math.exp(2 * status.generation * math.log(1 - c_sigma))
    squared_length = dot(p_sigma, p_sigma) / variance
    h_sigma = squared_length < (2 + 4 / (d + 1)) * d
    for j in range(d):
        p_c[j] = (1 - c_c) * p_c[j] + h_sigma * math.sqrt(c_c * (2 - c_c) * status.mu_eff) * y_w[j]

    # Were the model's proposal punished for failing, the direction of descent would be narrowed.
    decay = 1 - status.c_1
    for rank in range(status.size):
        decay -= status.c_mu * _weight_for_c(es, rank)
    for i in range(d):
        for j in range(i, d):
            now[_FIRST_OF_C + i, j] = decay * now[_FIRST_OF_C + i, j] + status.c_1 * p_c[i] * p_c[j]
    for rank in range(status.size):
        z, weight = es.z[es.queue[rank]], status.c_mu * _weight_for_c(es, rank)
        if weight < 0.0:
            weight *= d / max(dot(z, z), 1e-3)  # (46)
        multiply_transposed(es.U, z, y)
        for i in range(d):
            add_multiple(weight * y[i], y[i:d], now[_FIRST_OF_C + i][i:])  # (47)

    chi = math.sqrt(d) * (1 - 1 / (4 * d) + 1 / (21 * d * d))
    change = c_sigma / status.d_sigma * (math.sqrt(squared_length) / chi - 1)
    status.sigma *= math.exp(min(change, 1.0) + 0.3 * (status.flat > 0))  # (44)
    deviation = math.sqrt(_largest_variance(now))
    status.sigma = min(status.sigma, _LARGEST_RADIUS / deviation)
    radius = archive.summary[0].radius = status.sigma * deviation
    # In high dimensions C changes slowly, and factorising it would dominate the cost.
    status.unfactorised += 1
    is_due = status.unfactorised * (status.c_1 + status.c_mu) * d > 0.3
    return radius > _SMALLEST_RADIUS and (not is_due or _factorise(es))
