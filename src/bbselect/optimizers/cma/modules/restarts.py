"""The size of the population after a restart: the same, IPOP's or BIPOP's."""

from typing import NamedTuple

import numpy as np

from bbselect.jit.decorators import routine
from bbselect.jit.records import Records, record_type
from bbselect.jit.streams import Streams, uniform
from bbselect.optimizers.options import LARGEST_POPULATION

STRATEGIES = (None, "restart", "IPOP", "BIPOP", "STOP")
NEVER, _SAME_SIZE, _IPOP, _BIPOP, STOP = range(len(STRATEGIES))

_IPOP_MU_LIMIT = 512  # from this many parents on, the population stays as it is

# BIPOP gives half of the budget to large populations, and half to small ones.
_REGIMES = record_type(large_lambda=int, large_budget=int, small_budget=int, used=int)


class Restarts(NamedTuple):
    strategy: int
    first_lambda: int
    first_mu: int
    largest_lambda: int
    last_lambda: int  # a larger population is never restarted
    ipop_factor: int
    regimes: Records  # (runs,)


def new_restarts(
    runs: int, d: int, strategy: str | None, lam: int, mu: int, ipop_factor: int, largest: int
) -> Restarts:
    regimes = np.zeros(runs, _REGIMES)
    return Restarts(
        STRATEGIES.index(strategy), lam, mu, largest, _last(d, lam), ipop_factor, regimes
    )


def largest_lambda(
    d: int, strategy: str | None, lam: int, mu: int, ipop_factor: int, most_samples: int
) -> int:
    """Return a bound on the population of a run that draws at most this many samples."""
    factor, last = {"IPOP": ipop_factor, "BIPOP": 2}.get(strategy or "", 1), _last(d, lam)
    while factor > 1 and lam <= min(last, most_samples, LARGEST_POPULATION // factor):
        if strategy == "IPOP" and mu >= _IPOP_MU_LIMIT:
            break
        most_samples, lam, mu = most_samples - lam, lam * factor, mu * factor
    return lam


def _last(d: int, first_lambda: int) -> int:
    return (d * first_lambda) ** 2


@routine
def next_size(
    restarts: Restarts, run: int, lam: int, mu: int, used: int, budget: int, streams: Streams
) -> tuple[int, int]:
    """Return λ and μ of the next descent.

    BIPOP also draws a smaller σ for its small populations, but modcma then resets that to `sigma0`.
    """
    factor, first = restarts.ipop_factor, restarts.first_lambda
    if restarts.strategy == _IPOP and lam * factor <= restarts.largest_lambda:
        return lam * factor, mu * factor
    if restarts.strategy != _BIPOP:
        return lam, mu
    regimes = restarts.regimes[run]
    spent, regimes.used = used - regimes.used, used
    if regimes.large_lambda == 0:
        regimes.large_lambda = min(2 * first, restarts.largest_lambda)
        regimes.small_budget = (budget - used) // 2
        regimes.large_budget = budget - used - regimes.small_budget
    elif regimes.large_budget >= max(regimes.small_budget, 1):
        regimes.large_budget -= spent
        regimes.large_lambda = min(2 * regimes.large_lambda, restarts.largest_lambda)
    else:
        regimes.small_budget -= spent
    small = int(first * max(0.5 * regimes.large_lambda / first, 1) ** uniform(streams, run) ** 2)
    is_large = regimes.large_budget >= max(regimes.small_budget, 1)
    lam = regimes.large_lambda if is_large else min(small + small % 2, regimes.large_lambda)
    return lam, int(lam * (restarts.first_mu / first)) or lam // 2
