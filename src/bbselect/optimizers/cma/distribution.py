"""The search distribution of modcma's CMA-ES, and the updates that all its settings share.

The equation numbers are explained in `recombination`.
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline, spliced
from bbselect.jit.streams import Streams, uniform
from bbselect.optimizers.cma import eigen
from bbselect.problems.box import LOWER, UPPER

_SMALLEST_SIGMA, _LARGEST_SIGMA = 1e-16, 1e6


class Rates(NamedTuple):
    """The learning rates of the paths and of C."""

    c_sigma: float
    c_c: float
    c_1: float
    c_mu: float


class Distribution(NamedTuple):
    """N(mean, σ² C) and its evolution paths, for each run."""

    first_sigma: float
    chi: float  # E‖N(0, I)‖
    mean: Floats  # (runs, d)
    sigma: Floats  # (runs,)
    p_sigma: Floats  # (runs, d)
    p_c: Floats  # (runs, d)
    C: Floats  # (runs, d, d), the lower triangle
    B: Floats  # (runs, d, d), the eigenvectors of C as rows
    D: Floats  # (runs, d), the roots of its eigenvalues
    y_w: Floats  # (d,) scratch: the step of the mean, in units of σ
    in_eigenbasis: Floats  # (d,) scratch
    eigen_workspace: eigen.Workspace


def new_distribution(runs: int, mean: Floats, sigma: float) -> Distribution:
    d = len(mean)
    identities = np.full((runs, d, d), np.eye(d))
    return Distribution(
        first_sigma=sigma,
        chi=math.sqrt(d) * (1 - 1 / (4 * d) + 1 / (21 * d**2)),
        mean=np.full((runs, d), mean),
        sigma=np.full(runs, sigma),
        p_sigma=np.zeros((runs, d)),
        p_c=np.zeros((runs, d)),
        C=identities,
        B=identities.copy(),
        D=np.ones((runs, d)),
        y_w=np.zeros(d),
        in_eigenbasis=np.zeros(d),
        eigen_workspace=eigen.workspace(d),
    )


def with_default_rates(given: Rates, d: int, mu_eff: float) -> Rates:
    """Replace each rate that is 0 by its default."""
    c_1 = given.c_1 or 2 / ((d + 1.3) ** 2 + mu_eff)  # (57)
    c_mu = min(1 - c_1, 2 * (mu_eff - 2 + 1 / mu_eff) / ((d + 2) ** 2 + mu_eff))  # (58)
    return Rates(
        c_sigma=given.c_sigma or (mu_eff + 2) / (d + mu_eff + 5),  # (55)
        c_c=given.c_c or (4 + mu_eff / d) / (d + 4 + 2 * mu_eff / d),  # (56)
        c_1=c_1,
        c_mu=given.c_mu or c_mu,
    )


def sigma_damping(d: int, mu_eff: float, c_sigma: float) -> float:
    return 1 + 2 * max(0.0, math.sqrt(max(0.0, mu_eff - 1) / (d + 1)) - 1) + c_sigma  # (55)


@spliced
def from_eigenbasis(B: Floats, vector: Floats, d: int, i: int) -> float:
    """Return coordinate i of a vector that is given along the eigenvectors."""
    total = 0.0
    for j in range(d):
        total += B[j, i] * vector[j]  # (39)
    return total


@spliced
def whiten(search: Distribution, run: int, y: Floats) -> float:
    """Write C^(-1/2) y along the eigenvectors into `in_eigenbasis`. Return its squared length."""
    B, squared_length = search.B[run], 0.0
    for j in range(len(y)):
        along_axis = 0.0
        for i in range(len(y)):
            along_axis += B[j, i] * y[i]
        search.in_eigenbasis[j] = along_axis / search.D[run, j]
        squared_length += search.in_eigenbasis[j] ** 2
    return squared_length


@inline
def advance_p_sigma(search: Distribution, run: int, c_sigma: float, mu_eff: float) -> float:
    """Add the step of the mean to p_σ, and return its length relative to a random path's."""
    p_sigma = search.p_sigma[run]
    whiten(search, run, search.y_w)
    gain = math.sqrt(c_sigma * (2 - c_sigma) * mu_eff)
    squared_length = 0.0
    for i in range(len(p_sigma)):
        step = from_eigenbasis(search.B[run], search.in_eigenbasis, len(p_sigma), i)
        p_sigma[i] = (1 - c_sigma) * p_sigma[i] + gain * step  # (43)
        squared_length += p_sigma[i] ** 2
    return math.sqrt(squared_length) / search.chi


@inline
def is_short(relative_length: float, variance: float, d: int) -> bool:
    """Return h_σ: whether p_σ, whose entries have this variance, lets p_c grow."""
    return relative_length < (1.4 + 2 / (d + 1)) * math.sqrt(variance)


@inline
def adapt_covariance(
    search: Distribution,
    run: int,
    rates: Rates,
    mu_eff: float,
    h_sigma: bool,
    weights: Floats,
    y: Floats,
    order: Ints,
) -> None:
    """Update p_c and C. The step `y[order[k]]` has the weight `weights[k]`."""
    C, p_c = search.C[run], search.p_c[run]
    c_c, c_1, c_mu = rates.c_c, rates.c_1, rates.c_mu
    gain = h_sigma * math.sqrt(c_c * (2 - c_c) * mu_eff)
    # The tutorial adds the term for a stalled path; modcma subtracts it.
    decay = 1 - c_1 * (1 - h_sigma) * c_c * (2 - c_c) - c_1 - c_mu
    for i in range(len(p_c)):
        p_c[i] = (1 - c_c) * p_c[i] + gain * search.y_w[i]  # (45)
        for j in range(i + 1):
            rank_mu = 0.0
            for k in range(len(weights)):
                parent = order[k]
                rank_mu += weights[k] * y[parent, i] * y[parent, j]
            C[i, j] = decay * C[i, j] + c_1 * p_c[i] * p_c[j] + c_mu * rank_mu  # (47)


@inline
def can_factorise(search: Distribution, run: int) -> bool:
    """Say whether σ is still in its range, and C is finite."""
    for i in range(search.C.shape[1]):
        if not math.isfinite(search.C[run, i, i]):  # another entry overflows only with the diagonal
            return False
    return _SMALLEST_SIGMA < search.sigma[run] < _LARGEST_SIGMA


@inline
def take_roots(eigenvalues: Floats) -> bool:
    """Replace the eigenvalues by their roots, and say whether they were all positive."""
    for i in range(len(eigenvalues)):
        if not eigenvalues[i] > 0.0:
            return False
        eigenvalues[i] = math.sqrt(eigenvalues[i])
    return True


@inline
def reset(search: Distribution, run: int, streams: Streams) -> None:
    """Start afresh at a uniform point."""
    d = search.mean.shape[1]
    search.sigma[run] = search.first_sigma
    for i in range(d):
        search.mean[run, i] = LOWER + (UPPER - LOWER) * uniform(streams, run)
        search.p_sigma[run, i] = search.p_c[run, i] = 0.0
        search.D[run, i] = 1.0
        for j in range(d):
            search.C[run, i, j] = search.B[run, i, j] = 1.0 if i == j else 0.0
