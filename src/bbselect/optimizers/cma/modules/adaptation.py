"""Learn from a finished generation, and restart if that is due."""

import math

from bbselect.jit.decorators import spliced
from bbselect.optimizers.cma import distribution, eigen
from bbselect.optimizers.cma.distribution import Rates
from bbselect.optimizers.cma.modules import restarts, selection, step_size, stopping
from bbselect.optimizers.cma.modules.state import State


@spliced
def finish_generation(state: State, run: int) -> None:
    now, search, population = state.runs[run], state.search, state.population
    selected = selection.select(population, run, now.lam, now.offspring, now.probes, now.elite)
    now.best = min(now.best, population.ranked[0])
    _move_mean(state, run)
    length = distribution.advance_p_sigma(search, run, now.c_sigma, now.mu_eff)
    search.sigma[run] *= math.exp(_log_sigma_change(state, run, selected, length))
    # Some rules have a c_σ above 1. The variance is then NaN at times, and p_c stalls.
    variance = 1 - math.pow(1 - now.c_sigma, 2 * (now.used / now.lam))
    distribution.adapt_covariance(
        search,
        run,
        Rates(now.c_sigma, now.c_c, now.c_1, now.c_mu),
        now.mu_eff,
        distribution.is_short(length, variance, len(search.y_w)),
        state.weights[run, : selected if state.modules.is_active else now.mu],
        population.y[run],
        population.order,
    )
    is_sound = distribution.can_factorise(search, run)
    if is_sound:
        eigen.decompose_like_lapack(
            search.C[run], search.D[run], search.B[run], search.eigen_workspace
        )
    if not (is_sound and distribution.take_roots(search.D[run])):
        _start_elsewhere(state, run)
    now.generation += 1
    _restart_if_due(state, run, selected)
    now.selected, now.elite = selected, selection.remember(population, run, selected, now.mu)


@spliced
def _move_mean(state: State, run: int) -> None:
    mean, x, order = state.search.mean[run], state.population.x[run], state.population.order
    for i in range(len(mean)):
        old, shift = mean[i], 0.0
        for k in range(state.runs[run].mu):
            shift += state.weights[run, k] * (x[order[k], i] - old)
        state.last_mean[run, i], mean[i] = old, old + shift  # (42)
        state.search.y_w[i] = (mean[i] - old) / state.search.sigma[run]


@spliced
def _log_sigma_change(state: State, run: int, selected: int, path_length: float) -> float:
    now, modules, search, population = (
        state.runs[run],
        state.modules,
        state.search,
        state.population,
    )
    rule, rate, d = modules.rule, now.c_sigma, len(search.y_w)
    weights, order = state.weights[run, :selected], population.order
    if rule == step_size.CSA:
        return rate / now.d_sigma * (path_length - 1)  # (44)
    if rule == step_size.XNES:
        excess = step_size.excess_length(search, run, weights, population.y[run], order)
        return rate / math.sqrt(d) * excess
    if rule == step_size.LOG_NORMAL_XNES:
        favoured = step_size.weighted_log_sigma(weights, population.log_sigmas[run], order)
        return rate * (favoured - math.log(search.sigma[run]))
    if now.generation == 0:
        return 0.0
    if rule == step_size.MEAN_XNES:
        return rate / d * (now.mu_eff * distribution.whiten(search, run, search.y_w) - d)

    ranked, previous = population.ranked[:selected], population.previous[run, : now.selected]
    damping = 2 - 2 / d
    if rule == step_size.TPA:
        prefers_back = population.values[run, now.lam - 1] < population.values[run, now.lam - 2]
        success, damping = -modules.a_tpa if prefers_back else modules.a_tpa + modules.b_tpa, 1.0
    elif rule == step_size.MSR:
        success = step_size.median_success(ranked, previous, now.lam)
    else:
        success = step_size.population_success(ranked, previous)
    now.trend = (1 - rate) * now.trend + rate * success
    return now.trend / damping


@spliced
def _restart_if_due(state: State, run: int, selected: int) -> None:
    now, plan = state.runs[run], state.restarts
    if plan.strategy == restarts.NEVER or now.lam > plan.last_lambda:
        return
    if not (
        stopping.is_stuck(state.history, run, state.population.ranked[:selected], now.lam)
        or stopping.has_collapsed(state.search, run, state.modules.tolerances, now.generation)
    ):
        return
    now.is_over, now.has_begun = plan.strategy == restarts.STOP, False
    now.lam, now.mu = restarts.next_size(
        plan, run, now.lam, now.mu, now.used, state.modules.budget, state.streams
    )
    _start_elsewhere(state, run)


@spliced
def _start_elsewhere(state: State, run: int) -> None:
    state.runs[run].trend = 0.0
    for i in range(state.last_mean.shape[1]):
        state.last_mean[run, i] = state.search.mean[run, i]
    distribution.reset(state.search, run, state.streams)
