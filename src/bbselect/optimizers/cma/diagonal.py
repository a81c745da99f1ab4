"""nevergrad's `DiagonalCMA`: pycma with `CMA_diagonal`, restarted whenever it stops.

This is an active CMA-ES whose covariance matrix is the square of a diagonal D, which is updated
multiplicatively. Below 300 dimensions the step size follows the length of the path p_σ. From there
on pycma uses two-point adaptation: the first two candidates of a generation lie ahead of and behind
the mean on the line of its last step, and the step size grows if the one ahead ranks better.

The equation numbers are explained in `recombination`.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from bbselect.arrays import Floats, Ints
from bbselect.jit.decorators import inline
from bbselect.jit.streams import Streams, normal
from bbselect.optimizers.cma import diagonal_stopping as stopping
from bbselect.optimizers.cma.recombination import (
    default_population_size,
    rank_weights,
    selection_mass,
)
from bbselect.optimizers.nevergrad_space import bounce, clip_loss
from bbselect.optimizers.options import check_step_size, whole_number
from bbselect.optimizers.protocol import CompiledOptimizer
from bbselect.optimizers.ranking import argsort_into

_LARGEST_LOG_SIGMA_CHANGE = 1.0
_SIGMA_GROWTH_TO_SHARE = 1e9
_TWO_POINT_DIMENSION = 300  # the first that uses two-point adaptation
_TWO_POINT_RATE = 0.3


class Rates(NamedTuple):
    """The strategy parameters, which stay the same throughout a run."""

    first_sigma: float
    mu_eff: float
    c_sigma: float
    d_sigma: float
    c_c: float
    c_1: float
    c_mu: float
    chi: float  # E‖N(0, I)‖
    is_two_point: bool
    two_point_damping: float


class State(NamedTuple):
    streams: Streams
    rates: Rates
    weights: Floats  # (λ,), negative for the worse half
    first_mean: Floats  # (d,)
    mean: Floats  # (runs, d)
    mean_shift: Floats  # (runs, d) the mean's last step
    sigma: Floats  # (runs,)
    lead: Floats  # (runs,) the smoothed lead in rank of the point ahead over the point behind
    spread: Floats  # (runs,) the factor that `_share_sigma` has split off σ
    p_sigma: Floats  # (runs, d)
    p_sigma_variance: Floats  # (runs,) 1 - (1 - c_σ)^2g
    p_c: Floats  # (runs, d), in units of the deviations
    D: Floats  # (runs, d)
    deviations: Floats  # (runs, d) σ · spread · D
    x: Floats  # (runs, λ, d) the candidates as pycma learns from them
    history: stopping.History
    losses: Floats  # (λ,) scratch
    order: Ints  # (λ,) scratch: the candidates, best first
    z_w: Floats  # (d,) scratch: the step of the mean, in units of the deviations
    rank_mu: Floats  # (d,) scratch: Σ w (z² - 1)


def _rates(d: int, mu_eff: float, first_sigma: float) -> Rates:
    """pycma replaces (55) to (58) by faster rates, because a diagonal is easier to learn."""
    c_sigma = min(0.5, (mu_eff + 2) / (d + mu_eff + 3))
    damping_gain = max(1.0, 3 * (1 - 0.5 ** (d / 9)))
    c_1 = 1 / (d + 2 * math.sqrt(d) + mu_eff / d)
    return Rates(
        first_sigma=first_sigma,
        mu_eff=mu_eff,
        c_sigma=c_sigma,
        d_sigma=1 + 2 * max(0.0, damping_gain * math.sqrt((mu_eff - 1) / (d + 1)) - 1) + c_sigma,
        c_c=(1 + (1 + mu_eff) / d) / (math.sqrt(d) + (1 + 2 * mu_eff) / d),
        c_1=c_1,
        c_mu=min(1 - c_1, (mu_eff + 1 / mu_eff - 1.75) / (d + 4 * math.sqrt(d) + mu_eff / 2)),
        chi=math.sqrt(2) * math.exp(math.lgamma((d + 1) / 2) - math.lgamma(d / 2)),
        is_two_point=d >= _TWO_POINT_DIMENSION,
        two_point_damping=0.7 + 2 * math.log(d),
    )


def _is_active(d: int, mu_eff: float) -> bool:
    """Say whether pycma keeps the negative weights.

    It first limits them for a full covariance matrix, by (52), which leaves nothing of them if the
    population is so large that c_1 + c_μ reaches 1.
    """
    c_1 = 2 / ((d + 1.3) ** 2 + mu_eff)
    return 2 * (mu_eff + 1 / mu_eff - 1.75) / ((d + 2) ** 2 + mu_eff) < 1 - c_1


@inline
def _ask(state: State, run: int, points: Floats) -> int:
    x, mean, deviations = state.x[run], state.mean[run], state.deviations[run]
    lam, d = x.shape
    has_line = state.rates.is_two_point and state.history.counters[run]["generation"] > 0
    stretch = _draw_stretch(state, run) if has_line else 0.0
    for k in range(lam):
        bounced = False
        for i in range(d):
            if has_line and k < 2:
                drawn = mean[i] + (stretch if k == 0 else -stretch) * state.mean_shift[run, i]
            else:
                drawn = mean[i] + deviations[i] * normal(state.streams, run)  # (38) to (40)
            points[k, i] = x[k, i] = inside = bounce(drawn)
            bounced |= inside != drawn
        if bounced:
            _shorten_step(x[k], mean, deviations)
    return lam


@inline
def _draw_stretch(state: State, run: int) -> float:
    """Draw the factor that makes the mean's last step as long as a newly drawn one."""
    drawn = taken = 0.0
    for i in range(state.mean.shape[1]):
        drawn += normal(state.streams, run) ** 2
        taken += (state.mean_shift[run, i] / state.deviations[run, i]) ** 2
    return math.sqrt(drawn / taken) if taken > 0.0 else 0.0


@inline
def _shorten_step(x: Floats, mean: Floats, deviations: Floats) -> None:
    """Limit the step to a bounced point, as pycma does for any point that it did not draw."""
    d = len(x)
    squared_length = 0.0
    for i in range(d):
        squared_length += ((x[i] - mean[i]) / deviations[i]) ** 2
    excess = math.sqrt(squared_length) / (math.sqrt(d) + 2 * d / (d + 2))
    if excess > 1.0:
        for i in range(d):
            x[i] = mean[i] + (x[i] - mean[i]) / excess


@inline
def _tell(state: State, run: int, values: Floats) -> None:
    for k in range(len(values)):
        state.losses[k] = clip_loss(values[k])
    argsort_into(state.losses, len(values), state.order)
    _recombine(state, run)
    h_sigma = _adapt_sigma(state, run)
    _adapt_diagonal(state, run, h_sigma)
    _share_sigma(state, run)
    mean, first_sigma = state.mean[run], state.rates.first_sigma
    degenerate = stopping.has_degenerated(
        mean,
        state.deviations[run],
        state.p_c[run],
        state.sigma[run],
        state.spread[run],
        first_sigma,
    )
    if degenerate or stopping.has_stalled(state.history, run, state.losses, state.order, mean):
        _restart(state, run)


@inline
def _recombine(state: State, run: int) -> None:
    """Move the mean, and fill `mean_shift`, `z_w` and `rank_mu`."""
    x, mean, weights = state.x[run], state.mean[run], state.weights
    lam, d = x.shape
    for i in range(d):
        old, per_deviation = mean[i], 1.0 / state.deviations[run, i]
        new = rank_mu = 0.0
        for k in range(lam):
            coordinate = x[state.order[k], i]
            new += max(weights[k], 0.0) * coordinate  # (42)
            rank_mu += weights[k] * (((coordinate - old) * per_deviation) ** 2 - 1)
        mean[i] = new
        state.mean_shift[run, i] = new - old
        state.z_w[i] = (new - old) * per_deviation
        state.rank_mu[i] = rank_mu


@inline
def _adapt_sigma(state: State, run: int) -> bool:
    """Update p_σ and σ, and return h_σ: whether the path is short enough for p_c to grow."""
    rates, p_sigma = state.rates, state.p_sigma[run]
    d, c_sigma = len(p_sigma), rates.c_sigma
    gain = math.sqrt(c_sigma * (2 - c_sigma) * rates.mu_eff)
    squared_length = 0.0
    for i in range(d):
        p_sigma[i] = (1 - c_sigma) * p_sigma[i] + gain * state.z_w[i]  # (43)
        squared_length += p_sigma[i] ** 2
    if rates.is_two_point:
        log_change = _update_lead(state, run) / rates.two_point_damping
    else:
        log_change = c_sigma / rates.d_sigma * (math.sqrt(squared_length) / rates.chi - 1)
    state.sigma[run] *= math.exp(min(log_change, _LARGEST_LOG_SIGMA_CHANGE))  # (44)
    state.p_sigma_variance[run] += c_sigma * (2 - c_sigma) * (1 - state.p_sigma_variance[run])
    return squared_length < (2 + 4 / (d + 1)) * d * state.p_sigma_variance[run]


@inline
def _update_lead(state: State, run: int) -> float:
    """Compare the ranks of the first two candidates, even in a first generation, as pycma does."""
    losses, ranks_ahead = state.losses, 0
    for loss in losses:
        ranks_ahead += int(loss < losses[1]) - int(loss < losses[0])
    lead = math.copysign(math.sqrt(abs(ranks_ahead) / (len(losses) - 1)), ranks_ahead)
    state.lead[run] += _TWO_POINT_RATE * (lead - state.lead[run])
    return state.lead[run]


@inline
def _adapt_diagonal(state: State, run: int, h_sigma: bool) -> None:
    """In place of (47), each variance is multiplied by 2 to the power of its relative change."""
    rates, p_c, D = state.rates, state.p_c[run], state.D[run]
    c_c = rates.c_c
    gain = h_sigma * math.sqrt(c_c * (2 - c_c) * rates.mu_eff)
    c_1 = rates.c_1 * (1 - (1 - h_sigma) * c_c * (2 - c_c))
    for i in range(len(D)):
        p_c[i] = (1 - c_c) * p_c[i] + gain * state.z_w[i]  # (45)
        change = c_1 * (p_c[i] ** 2 - 1) + rates.c_mu * state.rank_mu[i]
        D[i] *= math.exp(0.5 * math.log(2.0) * change)
        state.deviations[run, i] = state.sigma[run] * state.spread[run] * D[i]


@inline
def _share_sigma(state: State, run: int) -> None:
    """In a rotated valley σ grows without end as D shrinks, until pycma splits a factor off it.

    The deviations stay as they are, but p_c is not converted, and so loses that factor.
    """
    sigma, spread = state.sigma[run], state.spread[run]
    if sigma > max(_SIGMA_GROWTH_TO_SHARE * state.rates.first_sigma, spread):
        factor = math.sqrt(sigma / spread)
        state.sigma[run], state.spread[run] = sigma / factor, spread * factor
        for i in range(state.p_c.shape[1]):
            state.p_c[run, i] /= factor


@inline
def _restart(state: State, run: int) -> None:
    stopping.forget(state.history, run, state.first_mean)
    state.sigma[run] = state.rates.first_sigma
    state.spread[run] = 1.0
    state.p_sigma_variance[run] = state.lead[run] = 0.0
    for i in range(state.mean.shape[1]):
        state.mean[run, i] = state.first_mean[i]
        state.p_sigma[run, i] = state.p_c[run, i] = 0.0
        state.D[run, i] = 1.0
        state.deviations[run, i] = state.rates.first_sigma


@dataclass(frozen=True, kw_only=True)
class DiagonalCMA(CompiledOptimizer):
    """A CMA-ES that learns one variance for each coordinate, as nevergrad runs it from pycma.

    With its defaults, this is the study's `DiagonalCMA`.

    Args:
        x0: The mean at the start and after each restart, in the problem's own coordinates. The
            default is the centre of the box.
        sigma0: The first step size, in tenths of the box's width. The default is 0.3, or 0.15 from
            18 dimensions on.
        popsize: The number of candidates in a generation. The default is 4 + ⌊3 ln d⌋.
        name: The name in results. By default it shows the options that were changed.

    Examples:
        >>> bowl = bb.Problem(lambda x: x @ x, -10, 10, optimum=0, dimension=2)
        >>> runs = bb.benchmark(bowl, bb.DiagonalCMA(x0=[3, 4], sigma0=1), runs=1)
        >>> runs["algorithm"][0], bool(runs["precision"][0] < 1e-6)
        ('DiagonalCMA(x0=[3, 4], sigma0=1)', True)
    """

    sigma0: Annotated[float | None, check_step_size] = None
    # pycma mirrors the candidates of smaller populations, which this code does not.
    popsize: Annotated[int | None, whole_number(6)] = None

    ask = staticmethod(_ask)
    tell = staticmethod(_tell)

    def largest_batch(self, dimension: int, budget: int) -> int:
        return self.popsize or default_population_size(dimension)

    def library_settings(self) -> dict[str, Any]:
        settings = self.changed_options
        if "popsize" in settings:
            settings["options"] = {"popsize": settings.pop("popsize")}
        return settings

    def start(self, streams: Streams, dimension: int, budget: int) -> State:
        runs, d, lam = len(streams), dimension, self.largest_batch(dimension, budget)
        positive, negative = rank_weights(lam, lam // 2)
        first_sigma = self.sigma0 or (0.3 if d < 18 else 0.15)  # nevergrad's choice in a box
        rates = _rates(d, selection_mass(positive), first_sigma)
        first_mean = self.first_point(d)
        alpha_mu = 1 + rates.c_1 / rates.c_mu  # (50)
        alpha_mu_eff = 1 + 2 * selection_mass(negative) / (rates.mu_eff + 2)  # (51)
        alpha = min(alpha_mu, alpha_mu_eff) if _is_active(d, rates.mu_eff) else 0.0
        return State(
            streams=streams,
            rates=rates,
            weights=np.concatenate([positive, alpha * negative]),  # (53)
            first_mean=first_mean,
            mean=np.tile(first_mean, (runs, 1)),
            mean_shift=np.zeros((runs, d)),
            sigma=np.full(runs, rates.first_sigma),
            lead=np.zeros(runs),
            spread=np.ones(runs),
            p_sigma=np.zeros((runs, d)),
            p_sigma_variance=np.zeros(runs),
            p_c=np.zeros((runs, d)),
            D=np.ones((runs, d)),
            deviations=np.full((runs, d), rates.first_sigma),
            x=np.zeros((runs, lam, d)),
            history=stopping.empty_history(runs, first_mean, lam, budget),
            losses=np.zeros(lam),
            order=np.zeros(lam, np.int64),
            z_w=np.zeros(d),
            rank_mu=np.zeros(d),
        )
