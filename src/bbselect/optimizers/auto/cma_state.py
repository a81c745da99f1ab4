"""The state of `auto`'s CMA-ES: how it starts, how large its population is, and what is kept of it.

The covariance matrix is C = UᵀU, with a triangular U. Symbols and equation numbers are from Hansen
(2016), "The CMA Evolution Strategy: A Tutorial".
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Bools, Floats, Ints
from bbselect.jit.decorators import inline, routine
from bbselect.jit.rows import dot, padded
from bbselect.optimizers.auto import quadratic_model
from bbselect.optimizers.auto.archive import Archive, Records, copy
from bbselect.optimizers.auto.linear_algebra import factorise, fill, total_of
from bbselect.optimizers.auto.quadratic_model import Model

_STATUS = np.dtype(
    [(name, "i8") for name in ("size", "generation", "unfactorised", "first_stored", "deadline")]
    # How many candidates of this generation have a value, and how many should get one.
    + [(name, "i8") for name in ("told", "wanted")]
    # Counts of generations: with equal values, without a gain, left to go without a model, and
    # that the model rested last time.
    + [(name, "i8") for name in ("flat", "stale", "idle", "patience")]
    + [(name, "f8") for name in ("least", "sigma", "mu_eff", "c_sigma", "d_sigma")]
    + [(name, "f8") for name in ("c_c", "c_1", "c_mu")]
    + [("foresight", "f8")]  # how well the model has ranked points before it was fitted to them
)
MEAN, P_SIGMA, P_C, FIRST_OF_C = range(4)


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
    best: Floats  # (d,) the best point of this episode
    steps: Floats  # (3, d) scratch
    model: Model


def new_strategy(dimension: int, largest_size: int) -> Strategy:
    d = dimension
    return Strategy(
        status=np.zeros(2, _STATUS),
        distribution=np.zeros((2, FIRST_OF_C + d, d)),
        U=padded(d, d),
        weights=np.zeros(largest_size),
        x=np.zeros((largest_size, d)),
        z=np.zeros((largest_size, d)),
        values=np.zeros(largest_size),
        is_drawn=np.zeros(largest_size, np.bool_),
        queue=np.zeros(largest_size, np.int64),
        best=np.zeros(d),
        steps=padded(3, d),
        model=quadratic_model.new_model(d),
    )


@routine
def begin(es: Strategy, mean: Floats, radius: float, inherits: bool) -> None:
    """Start with steps of about `radius`, round or else shaped like those of the kept search."""
    status, now, kept, d = es.status[0], es.distribution[0], es.distribution[1], len(mean)
    copy(mean, now[MEAN])
    fill(now[P_SIGMA], 0.0)
    fill(now[P_C], 0.0)
    widest = largest_variance(kept)
    for i in range(d):
        for j in range(i, d):
            inherited = kept[FIRST_OF_C + i, j] / widest if inherits else 0.0
            now[FIRST_OF_C + i, j] = inherited + (i == j) * (1e-8 if inherits else 1.0)
    status.sigma, status.generation, status.size = radius, 0, len(es.weights)


@routine
def keep(es: Strategy) -> None:
    _transfer(es, 0, 1)


@routine
def keep_shape(es: Strategy, point: Floats, matrix: Floats, radius: float) -> None:
    """Keep what another search has learnt: an inverse Hessian has the shape of a good C."""
    kept, status = es.distribution[1], es.status[1]
    copy(point, kept[MEAN])
    fill(kept[P_SIGMA], 0.0)
    fill(kept[P_C], 0.0)
    for i in range(len(point)):
        copy(matrix[i], kept[FIRST_OF_C + i])
    widest = largest_variance(kept)
    for i in range(len(point)):
        for j in range(len(point)):
            kept[FIRST_OF_C + i, j] = kept[FIRST_OF_C + i, j] / widest + 1e-10 * (i == j)
    status.sigma, status.generation, status.size = radius, 0, 0


@routine
def write_kept_shape(es: Strategy, matrix: Floats) -> None:
    kept = es.distribution[1]
    for i in range(len(matrix)):
        for j in range(i, len(matrix)):
            matrix[i, j] = matrix[j, i] = kept[FIRST_OF_C + i, j]


@routine
def resume(es: Strategy, best: Floats) -> None:
    """Take up the kept search, and move it to the best point if that was found far from it."""
    _transfer(es, 1, 0)
    mean, reach = es.distribution[0, MEAN], 10 * kept_radius(es)
    for j in range(len(best)):
        if abs(best[j] - mean[j]) > reach:
            copy(best, mean)


@inline
def kept_radius(es: Strategy) -> float:
    """0 if no search has been kept."""
    return es.status[1].sigma * math.sqrt(largest_variance(es.distribution[1]))


@inline
def _transfer(es: Strategy, source: int, target: int) -> None:
    old, new = es.status[source], es.status[target]
    new.size, new.generation, new.sigma = old.size, old.generation, old.sigma
    for row in range(es.distribution.shape[1]):
        copy(es.distribution[source, row], es.distribution[target, row])


@inline
def largest_variance(distribution: Floats) -> float:
    largest = 0.0
    for i in range(distribution.shape[1]):
        largest = max(largest, distribution[FIRST_OF_C + i, i])
    return largest


@routine
def plan(es: Strategy, archive: Archive, size_factor: float, evaluations: int) -> None:
    """Follows `begin` or `resume`. The population is at most `size_factor` times the usual one."""
    status, summary, d = es.status[0], archive.summary[0], len(es.U)
    status.least, status.stale, status.foresight = math.inf, 0, 1.0
    status.first_stored, status.deadline = summary.stored, summary.evaluations + evaluations
    status.flat = status.told = status.idle = status.patience = es.model.status[0].terms = 0
    status.size = int(min(status.size, size_factor * _usual_size(es, archive)))
    resize(es, archive, affordable_size(es, archive))
    status.wanted = status.size
    # A kept C may be the one that ended its search. A sphere of the same radius then replaces it.
    if not refactorise(es):
        variance = largest_variance(es.distribution[0])
        for i in range(d):
            fill(es.distribution[0, FIRST_OF_C + i], 0.0)
            es.distribution[0, FIRST_OF_C + i, i] = variance
        refactorise(es)


@inline
def _usual_size(es: Strategy, archive: Archive) -> float:
    tuning = archive.tuning[0]
    return tuning.least_size + tuning.size_per_log_dimension * math.log(len(es.U))


@routine
def affordable_size(es: Strategy, archive: Archive) -> int:
    """A population shrinks as its deadline nears, so that it converges in time."""
    status, summary = es.status[0], archive.summary[0]
    generations = archive.tuning[0].generations_needed * (len(es.U) + 5)
    size = min((status.deadline - summary.evaluations) / generations, status.size)
    size = int(max(size, _usual_size(es, archive)))
    return min(-(-size // summary.width) * summary.width, len(es.weights))


@routine
def resize(es: Strategy, archive: Archive, lam: int) -> None:
    """Set the strategy parameters for a population of this size."""
    status, tuning, d = es.status[0], archive.tuning[0], len(es.U)
    status.size = lam
    weights, mu = es.weights[:lam], lam // 2
    for i in range(lam):
        weights[i] = math.log((lam + 1) / 2) - math.log(i + 1)  # (49)
    positive, negative = total_of(weights[:mu]), -total_of(weights[mu:])
    mu_eff = status.mu_eff = positive**2 / dot(weights[:mu], weights[:mu])
    status.c_sigma = (mu_eff + 2) / (d + mu_eff + tuning.path_horizon)  # (55)
    d_sigma = 1 + 2 * max(0.0, math.sqrt((mu_eff - 1) / (d + 1)) - 1) + status.c_sigma
    status.d_sigma = tuning.damping_factor * d_sigma
    status.c_c = (4 + mu_eff / d) / (d + 4 + 2 * mu_eff / d)  # (56)
    c_1 = status.c_1 = min(0.3, tuning.rank_one_factor * 2 / ((d + 1.3) ** 2 + mu_eff))  # (57)
    c_mu = 2 * (mu_eff - 1.75 + 1 / mu_eff) / ((d + 2) ** 2 + mu_eff)
    c_mu = status.c_mu = min(0.9 - c_1, tuning.rank_mu_factor * c_mu)  # (58)
    mu_eff_negative = negative**2 / dot(weights[mu:], weights[mu:])
    alpha = min(1 + c_1 / c_mu, 1 + 2 * mu_eff_negative / (mu_eff + 2))  # (50), (51)
    alpha = min(alpha, (1 - c_1 - c_mu) / (d * c_mu))  # (52)
    for i in range(lam):
        weights[i] *= 1 / positive if i < mu else alpha / negative  # (53)


@routine
def refactorise(es: Strategy) -> bool:
    d = len(es.U)
    es.status[0].unfactorised = 0
    for i in range(d):
        copy(es.distribution[0, FIRST_OF_C + i][i:], es.U[i][i:d])
        es.U[i, i] *= 1.0 + 1e-14
    return factorise(es.U, d, d)
