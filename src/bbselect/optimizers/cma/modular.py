"""modcma's `ModularCMAES` with its default modules and saturated bounds.

This is the (μ/μ_w, λ)-CMA-ES without negative weights. It has no stopping rule, but starts afresh
at a uniform point once σ or C has degenerated. The equation numbers are explained in
`recombination`.
"""

import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.errors import InputError
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, normal, uniform
from bbselect.optimizers.cma import eigen
from bbselect.optimizers.cma.recombination import (
    default_population_size,
    rank_weights,
    selection_mass,
)
from bbselect.optimizers.options import StepSize, whole_number
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.optimizers.ranking import argsort_into
from bbselect.problems.box import LOWER, UPPER

_SMALLEST_SIGMA, _LARGEST_SIGMA = 1e-16, 1e6


class Rates(NamedTuple):
    """The strategy parameters, which stay the same throughout a run."""

    mu_eff: float
    c_sigma: float
    d_sigma: float
    c_c: float
    c_1: float
    c_mu: float
    chi: float  # E‖N(0, I)‖


class State(NamedTuple):
    streams: Streams
    rates: Rates
    first_sigma: float
    weights: Floats  # (μ,)
    mean: Floats  # (runs, d)
    sigma: Floats  # (runs,)
    p_sigma: Floats  # (runs, d)
    p_sigma_variance: Floats  # (runs,) 1 - (1 - c_σ)^2g; modcma keeps counting over restarts
    p_c: Floats  # (runs, d)
    C: Floats  # (runs, d, d), the lower triangle
    B: Floats  # (runs, d, d), the eigenvectors of C as rows
    D: Floats  # (runs, d), the roots of its eigenvalues
    y: Floats  # (runs, λ, d), the steps as drawn, before saturation
    order: Ints  # (λ,) scratch: the candidates, best first
    y_w: Floats  # (d,) scratch: the step of the mean, in units of σ
    in_eigenbasis: Floats  # (d,) scratch
    eigen_workspace: eigen.Workspace


def _rates(d: int, mu_eff: float) -> Rates:
    c_sigma = (mu_eff + 2) / (d + mu_eff + 5)  # (55)
    c_1 = 2 / ((d + 1.3) ** 2 + mu_eff)  # (57)
    return Rates(
        mu_eff=mu_eff,
        c_sigma=c_sigma,
        d_sigma=1 + 2 * max(0.0, math.sqrt(max(0.0, mu_eff - 1) / (d + 1)) - 1) + c_sigma,  # (55)
        c_c=(4 + mu_eff / d) / (d + 4 + 2 * mu_eff / d),  # (56)
        c_1=c_1,
        c_mu=min(1 - c_1, 2 * (mu_eff - 2 + 1 / mu_eff) / ((d + 2) ** 2 + mu_eff)),  # (58)
        chi=math.sqrt(d) * (1 - 1 / (4 * d) + 1 / (21 * d**2)),
    )


@inline
def _ask(state: State, run: int, points: Floats) -> int:
    B, D, y, Dz = state.B[run], state.D[run], state.y[run], state.in_eigenbasis
    lam, d = y.shape
    for k in range(lam):
        for j in range(d):
            Dz[j] = D[j] * normal(state.streams, run)  # (38)
        for i in range(d):
            step = 0.0
            for j in range(d):
                step += B[j, i] * Dz[j]  # (39)
            y[k, i] = step
            points[k, i] = _coordinate(state.mean[run, i], state.sigma[run], step)
    return lam


@inline
def _coordinate(mean: float, sigma: float, step: float) -> float:
    return min(max(mean + sigma * step, LOWER), UPPER)  # (40), saturated


@inline
def _tell(state: State, run: int, values: Floats) -> None:
    argsort_into(values, len(values), state.order)
    _move_mean(state, run)
    h_sigma = _adapt_sigma(state, run)
    _adapt_covariance(state, run, h_sigma)
    if not (_SMALLEST_SIGMA < state.sigma[run] < _LARGEST_SIGMA and _factorise(state, run)):
        _restart(state, run)


@inline
def _move_mean(state: State, run: int) -> None:
    """Move the mean. It and both paths follow the points as clipped to the box."""
    mean, sigma, y = state.mean[run], state.sigma[run], state.y[run]
    for i in range(len(mean)):
        old, shift = mean[i], 0.0
        for k in range(len(state.weights)):
            shift += state.weights[k] * (_coordinate(old, sigma, y[state.order[k], i]) - old)
        mean[i] = old + shift  # (42)
        # A shift that is lost to rounding counts as 0. That is what drives σ down to a restart.
        state.y_w[i] = (mean[i] - old) / sigma


@inline
def _adapt_sigma(state: State, run: int) -> bool:
    """Update p_σ and σ, and return h_σ: whether the path is short enough for p_c to grow."""
    rates, B, p_sigma, whitened = state.rates, state.B[run], state.p_sigma[run], state.in_eigenbasis
    d, c_sigma = len(p_sigma), rates.c_sigma
    for j in range(d):
        along_axis = 0.0
        for i in range(d):
            along_axis += B[j, i] * state.y_w[i]
        whitened[j] = along_axis / state.D[run, j]
    gain = math.sqrt(c_sigma * (2 - c_sigma) * rates.mu_eff)
    squared_length = 0.0
    for i in range(d):
        step = 0.0
        for j in range(d):
            step += B[j, i] * whitened[j]
        p_sigma[i] = (1 - c_sigma) * p_sigma[i] + gain * step  # (43)
        squared_length += p_sigma[i] ** 2
    relative_length = math.sqrt(squared_length) / rates.chi
    state.sigma[run] *= math.exp(c_sigma / rates.d_sigma * (relative_length - 1))  # (44)
    state.p_sigma_variance[run] += c_sigma * (2 - c_sigma) * (1 - state.p_sigma_variance[run])
    return relative_length < (1.4 + 2 / (d + 1)) * math.sqrt(state.p_sigma_variance[run])


@inline
def _adapt_covariance(state: State, run: int, h_sigma: bool) -> None:
    rates, C, p_c, y = state.rates, state.C[run], state.p_c[run], state.y[run]
    c_c, c_1, c_mu = rates.c_c, rates.c_1, rates.c_mu
    gain = h_sigma * math.sqrt(c_c * (2 - c_c) * rates.mu_eff)
    # The tutorial adds the term for a stalled path; modcma subtracts it.
    decay = 1 - c_1 * (1 - h_sigma) * c_c * (2 - c_c) - c_1 - c_mu
    for i in range(len(p_c)):
        p_c[i] = (1 - c_c) * p_c[i] + gain * state.y_w[i]  # (45)
        for j in range(i + 1):
            rank_mu = 0.0
            for k in range(len(state.weights)):
                parent = state.order[k]
                rank_mu += state.weights[k] * y[parent, i] * y[parent, j]
            C[i, j] = decay * C[i, j] + c_1 * p_c[i] * p_c[j] + c_mu * rank_mu  # (47)


@inline
def _factorise(state: State, run: int) -> bool:
    """Update B and D, and say whether C is still finite and positive definite."""
    C, D = state.C[run], state.D[run]
    for i in range(len(D)):
        if not math.isfinite(C[i, i]):  # the diagonal bounds the other entries
            return False
    eigen.decompose(C, D, state.B[run], state.eigen_workspace)
    for i in range(len(D)):
        if not D[i] > 0.0:
            return False
        D[i] = math.sqrt(D[i])
    return True


@inline
def _restart(state: State, run: int) -> None:
    d = state.mean.shape[1]
    state.sigma[run] = state.first_sigma
    for i in range(d):
        state.mean[run, i] = LOWER + (UPPER - LOWER) * uniform(state.streams, run)
        state.p_sigma[run, i] = state.p_c[run, i] = 0.0
        state.D[run, i] = 1.0
        for j in range(d):
            state.C[run, i, j] = state.B[run, i, j] = 1.0 if i == j else 0.0


@dataclass(frozen=True, kw_only=True)
class ModularCMA(CompiledOptimizer):
    """The CMA-ES with saturated bounds, under the argument names of modcma's `ModularCMAES`.

    With its defaults, this is the study's `modcma`.

    Args:
        x0: The first mean, in the problem's own coordinates. The default is the centre of the box.
            A restart begins at a random point.
        sigma0: The first step size, in tenths of the box's width.
        lambda_: The number of candidates in a generation. The default is 4 + ⌊3 ln d⌋.
        mu: The number of candidates that become parents. The default is half of `lambda_`.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.ModularCMA(x0=[3, 4], sigma0=0.5), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('ModularCMA(x0=[3, 4], sigma0=0.5)', True)
    """

    sigma0: StepSize = 2.0
    lambda_: Annotated[int | None, whole_number(2)] = None
    mu: Annotated[int | None, whole_number(1)] = None

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)

    def check_dimension(self, dimension: int) -> None:
        if self.mu and self.mu > (lam := self._size(dimension)):
            raise InputError(
                f"mu is {self.mu}, but it cannot exceed lambda_, which is {lam} in {dimension} "
                "dimensions. Lower mu, or raise lambda_."
            )

    def largest_batch(self, dimension: int, budget: int) -> int:
        return self._size(dimension)

    def _size(self, dimension: int) -> int:
        return self.lambda_ or default_population_size(dimension)

    def start(self, streams: Streams, dimension: int, budget: int) -> State:
        runs, d, lam = len(streams), dimension, self._size(dimension)
        weights, _ = rank_weights(lam, self.mu or lam // 2)
        identities = np.tile(np.eye(d), (runs, 1, 1))
        return State(
            streams=streams,
            rates=_rates(d, selection_mass(weights)),
            first_sigma=self.sigma0,
            weights=weights,
            mean=np.tile(self.first_point(d), (runs, 1)),
            sigma=np.full(runs, self.sigma0),
            p_sigma=np.zeros((runs, d)),
            p_sigma_variance=np.zeros(runs),
            p_c=np.zeros((runs, d)),
            C=identities,
            B=identities.copy(),
            D=np.ones((runs, d)),
            y=np.zeros((runs, lam, d)),
            order=np.zeros(lam, np.int64),
            y_w=np.zeros(d),
            in_eigenbasis=np.zeros(d),
            eigen_workspace=eigen.workspace(d),
        )
