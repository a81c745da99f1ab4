"""The state of the runs, and how a descent gets its strategy parameters."""

from typing import NamedTuple

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, spliced
from bbselect.jit.records import Records, record_type
from bbselect.jit.streams import Streams
from bbselect.optimizers.cma import distribution
from bbselect.optimizers.cma.distribution import Distribution, Rates
from bbselect.optimizers.cma.modules import sampling, step_size, stopping
from bbselect.optimizers.cma.modules.restarts import Restarts
from bbselect.optimizers.cma.modules.selection import Population
from bbselect.optimizers.cma.modules.weights import scale_other_weights, set_weights

RUN = record_type(
    is_over=bool,
    generation=int,
    used=int,  # evaluations
    best=float,  # the least value that was selected
    has_begun=bool,  # whether this descent has its strategy parameters, which follow
    lam=int,
    mu=int,
    mu_eff=float,
    d_sigma=float,
    c_sigma=float,
    c_c=float,
    c_1=float,
    c_mu=float,
    trend=float,  # the smoothed success that drives σ under tpa, msr and psr
    # The generation in progress.
    told=int,  # the rows that are evaluated or skipped
    offspring=int,  # the drawn rows that compete
    probes=int,  # the two-point rule's rows, which follow the drawn ones
    # What the last generation left. As in modcma, it survives a restart.
    selected=int,
    elite=int,
)


class Modules(NamedTuple):
    """The options that no other part of the state holds. A choice is its position in its list."""

    budget: int
    is_active: bool
    weights_option: int
    bound_correction: int
    rule: int
    a_tpa: float
    b_tpa: float
    sigma_spread: float  # of the logarithm of each candidate's own σ; 0 if all share one
    cutoff_factor: int  # sequential selection may stop after μ times this; 0 if it is off
    first_threshold: float  # 0 without threshold convergence
    threshold_decay: float
    rates: Rates  # 0 stands for the default
    tolerances: stopping.Tolerances


class State(NamedTuple):
    streams: Streams
    modules: Modules
    runs: Records  # (runs,) of RUN
    weights: Floats  # (runs, λ)
    last_mean: Floats  # (runs, d)
    search: Distribution
    sampler: sampling.Sampler
    population: Population
    restarts: Restarts
    history: stopping.History


_with_default_rates = inline(distribution.with_default_rates)
_sigma_damping = inline(distribution.sigma_damping)


@spliced
def begin_descent(state: State, run: int) -> None:
    """Derive the strategy parameters from the run's λ and μ.

    modcma keeps the learning rates of the first population for all later ones.
    """
    now, modules, d = state.runs[run], state.modules, state.last_mean.shape[1]
    weights = state.weights[run, : now.lam]
    now.mu_eff = set_weights(modules.weights_option, now.mu, weights)
    given = modules.rates
    known = Rates(
        now.c_sigma or given.c_sigma or step_size.default_rate(modules.rule, d, now.mu_eff),
        now.c_c or given.c_c,
        now.c_1 or given.c_1,
        now.c_mu or given.c_mu,
    )
    rates = _with_default_rates(known, d, now.mu_eff)
    now.c_sigma, now.c_c, now.c_1, now.c_mu = rates
    now.d_sigma = _sigma_damping(d, now.mu_eff, now.c_sigma)
    scale_other_weights(weights[now.mu :], now.mu, now.mu_eff, rates, d)
    sampling.restart(state.sampler, run, now.lam)
    stopping.forget(state.history, run)
    now.has_begun = True
