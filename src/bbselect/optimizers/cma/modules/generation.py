"""Hand out a generation's candidates, in several batches under sequential selection."""

import math

from bbselect.arrays import Floats
from bbselect.jit.decorators import inline, spliced
from bbselect.jit.rows import dot
from bbselect.jit.streams import normal
from bbselect.optimizers.cma.distribution import from_eigenbasis
from bbselect.optimizers.cma.modules import bounds, sampling
from bbselect.optimizers.cma.modules.adaptation import finish_generation
from bbselect.optimizers.cma.modules.state import State, begin_descent
from bbselect.optimizers.cma.modules.step_size import TPA


@spliced
def ask(state: State, run: int, points: Floats) -> int:
    now = state.runs[run]
    if now.is_over:
        return 0
    if not now.has_begun:
        if now.generation == 0:
            now.lam, now.mu, now.best = (
                state.restarts.first_lambda,
                state.restarts.first_mu,
                math.inf,
            )
            sampling.scramble(state.sampler.base, run)
        begin_descent(state, run)
    if now.told == 0:
        now.probes = 2 if state.modules.rule == TPA and now.generation > 0 else 0
        now.offspring = now.lam - now.probes
        _draw_offspring(state, run)
        _place_probes(state, run)
    end = now.lam
    if state.modules.cutoff_factor:
        # A batch ends with the first candidate at which the generation could be cut short.
        decisive = max(now.told, now.mu * state.modules.cutoff_factor)
        decisive += state.population.is_pairwise and decisive % 2 == 1
        end = decisive + 1 if decisive < now.offspring else end
    for k in range(end - now.told):
        for j in range(points.shape[1]):
            points[k, j] = state.population.x[run, now.told + k, j]
    return int(end - now.told)


@spliced
def tell(state: State, run: int, values: Floats) -> None:
    now = state.runs[run]
    for k in range(len(values)):
        state.population.values[run, now.told + k] = values[k]
    now.told += len(values)
    now.used += len(values)
    last, factor = now.told - 1, state.modules.cutoff_factor
    is_in_pair = state.population.is_pairwise and last % 2 == 1
    if (
        factor
        and now.mu * factor <= last < now.offspring
        and not is_in_pair
        and values[-1] < now.best
    ):
        # modcma drops the candidate that ends the generation, with all that follow it.
        now.offspring, now.told = last, now.lam - now.probes
    if now.told == now.lam:
        now.told = 0
        finish_generation(state, run)


@spliced
def _draw_offspring(state: State, run: int) -> None:
    now, modules, search = state.runs[run], state.modules, state.search
    x, y = state.population.x[run, : now.offspring], state.population.y[run, : now.offspring]
    log_sigmas, Dz = state.population.log_sigmas[run], search.in_eigenbasis
    if modules.sigma_spread:
        centre = math.log(search.sigma[run])
        for k in range(len(x)):
            log_sigmas[k] = centre + modules.sigma_spread * normal(state.streams, run)
    sampling.draw(state.sampler, run, y)
    if modules.first_threshold:
        share_left = (modules.budget - now.used) / modules.budget
        _lengthen(y, modules.first_threshold * share_left**modules.threshold_decay)
    for k in range(len(x)):
        sigma = math.exp(log_sigmas[k]) if modules.sigma_spread else search.sigma[run]
        for j in range(len(Dz)):
            Dz[j] = search.D[run, j] * y[k, j]  # (38)
        for i in range(len(Dz)):
            y[k, i] = from_eigenbasis(search.B[run], Dz, len(Dz), i)
            x[k, i] = search.mean[run, i] + sigma * y[k, i]  # (40)
    bounds.correct(modules.bound_correction, x, state.streams, run)


@inline
def _lengthen(z: Floats, threshold: float) -> None:
    """Threshold convergence: reflect the length of each shorter sample at the threshold."""
    for k in range(len(z)):
        length = math.sqrt(dot(z[k], z[k]))
        if 0 < length < threshold:
            factor = (threshold + (threshold - length)) / length
            for j in range(z.shape[1]):
                z[k, j] *= factor


@spliced
def _place_probes(state: State, run: int) -> None:
    """The two-point rule tries the mean's last step forwards and backwards, whatever the bounds."""
    now, mean, sigma = state.runs[run], state.search.mean[run], state.search.sigma[run]
    for k in range(now.probes):
        for j in range(len(mean)):
            step = (1 - 2 * k) * (mean[j] - state.last_mean[run, j]) / sigma
            state.population.y[run, now.offspring + k, j] = step
            state.population.x[run, now.offspring + k, j] = mean[j] + sigma * step
