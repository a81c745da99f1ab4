"""modcma's `ModularCMAES` with its default modules and saturated bounds.

This is the (μ/μ_w, λ)-CMA-ES without negative weights. It has no stopping rule, but starts afresh
at a uniform point once σ or C has degenerated. It has a kernel of its own because the study runs
it, and should not wait for the compilation of all `modules`.
"""

import math
from typing import NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, normal
from bbselect.optimizers.cma import distribution, eigen
from bbselect.optimizers.cma.distribution import Distribution, Rates
from bbselect.optimizers.cma.recombination import rank_weights, selection_mass
from bbselect.optimizers.ranking import argsort_into
from bbselect.problems.box import LOWER, UPPER


class State(NamedTuple):
    streams: Streams
    search: Distribution
    rates: Rates
    mu_eff: float
    d_sigma: float
    weights: Floats  # (μ,)
    p_sigma_variance: Floats  # (runs,) 1 - (1 - c_σ)^2g; modcma keeps counting over restarts
    y: Floats  # (runs, λ, d), the steps as drawn, before saturation
    order: Ints  # (λ,) scratch: the candidates, best first


def start(streams: Streams, search: Distribution, lam: int, mu: int) -> State:
    runs, d = search.mean.shape
    weights, _ = rank_weights(lam, mu)
    mu_eff = selection_mass(weights)
    rates = distribution.with_default_rates(Rates(0.0, 0.0, 0.0, 0.0), d, mu_eff)
    return State(
        streams=streams,
        search=search,
        rates=rates,
        mu_eff=mu_eff,
        d_sigma=distribution.sigma_damping(d, mu_eff, rates.c_sigma),
        weights=weights,
        p_sigma_variance=np.zeros(runs),
        y=np.zeros((runs, lam, d)),
        order=np.zeros(lam, np.int64),
    )


@inline
def ask(state: State, run: int, points: Floats) -> int:
    search, y = state.search, state.y[run]
    B, D, Dz = search.B[run], search.D[run], search.in_eigenbasis
    lam, d = y.shape
    for k in range(lam):
        for j in range(d):
            Dz[j] = D[j] * normal(state.streams, run)  # (38)
        for i in range(d):
            y[k, i] = step = distribution.from_eigenbasis(B, Dz, d, i)
            points[k, i] = _coordinate(search.mean[run, i], search.sigma[run], step)
    return lam


@inline
def _coordinate(mean: float, sigma: float, step: float) -> float:
    return min(max(mean + sigma * step, LOWER), UPPER)  # (40), saturated


@inline
def tell(state: State, run: int, values: Floats) -> None:
    search, c_sigma = state.search, state.rates.c_sigma
    argsort_into(values, len(values), state.order)
    _move_mean(state, run)
    length = distribution.advance_p_sigma(search, run, c_sigma, state.mu_eff)
    search.sigma[run] *= math.exp(c_sigma / state.d_sigma * (length - 1))  # (44)
    state.p_sigma_variance[run] += c_sigma * (2 - c_sigma) * (1 - state.p_sigma_variance[run])
    h_sigma = distribution.is_short(length, state.p_sigma_variance[run], len(search.y_w))
    distribution.adapt_covariance(
        search, run, state.rates, state.mu_eff, h_sigma, state.weights, state.y[run], state.order
    )
    if distribution.can_factorise(search, run):
        eigen.decompose(search.C[run], search.D[run], search.B[run], search.eigen_workspace)
        if distribution.take_roots(search.D[run]):
            return
    distribution.reset(search, run, state.streams)


@inline
def _move_mean(state: State, run: int) -> None:
    """Move the mean. It and both paths follow the points as clipped to the box."""
    mean, sigma, y = state.search.mean[run], state.search.sigma[run], state.y[run]
    for i in range(len(mean)):
        old, shift = mean[i], 0.0
        for k in range(len(state.weights)):
            shift += state.weights[k] * (_coordinate(old, sigma, y[state.order[k], i]) - old)
        mean[i] = old + shift  # (42)
        # A shift that is lost to rounding counts as 0. That is what drives σ down to a restart.
        state.search.y_w[i] = (mean[i] - old) / sigma
