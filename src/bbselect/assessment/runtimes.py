"""Fixed-target measures: expected runtimes, simulated restarts, and their distribution.

A runtime is a number of evaluations. It is inf where the target is not reached, in every measure.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from bbselect.arrays import Floats, Ints
from bbselect.running.targets import LOG_TARGETS, USUAL_TARGETS, Targets

BUDGET_FACTORS = 10 ** (np.arange(161) / 20)
"""The budgets at which runtime distributions are read: 1 to 1e8 evaluations per dimension."""

_FEWEST_SIMULATED_RUNS = 300  # for each target, which puts an ECDF's noise below 0.01
_RUNTIMES_AT_ONCE = 2**16


@dataclass(frozen=True)
class Trials:
    """The runs of one optimizer in one dimension, sorted into pools.

    The runs of a pool count as repetitions, so a simulated restart draws from the same pool.
    """

    hitting_times: Floats  # (runs, targets), pool after pool
    evaluations: Ints  # (runs,) what each run spent in all
    sizes: Ints  # (pools,)

    @classmethod
    def of(
        cls, runs: pd.DataFrame, pool: str | None = None, targets: Targets = USUAL_TARGETS
    ) -> Self:
        """Take a table of runs, with a pool for each value of the column `pool`, or else one."""
        pools = pd.factorize(runs[pool], sort=True)[0] if pool else np.zeros(len(runs), np.int64)
        order = np.argsort(pools, kind="stable")
        return cls(
            runs[targets.columns].to_numpy()[order],
            runs["evaluations"].to_numpy()[order],
            np.bincount(pools),
        )

    @property
    def starts(self) -> Ints:
        """The position of the first run of each pool."""
        return np.cumsum(self.sizes) - self.sizes

    def pools(self) -> Iterator[Self]:
        """Yield each pool by itself."""
        for start, size in zip(self.starts, self.sizes, strict=True):
            runs = slice(start, start + size)
            yield type(self)(self.hitting_times[runs], self.evaluations[runs], np.array([size]))

    def within(self, budget: int) -> Self:
        """Return the runs as they would be had they been stopped at this budget."""
        times = np.where(self.hitting_times <= budget, self.hitting_times, np.inf)
        return type(self)(times, np.minimum(self.evaluations, budget), self.sizes)

    def spent(self) -> Floats:
        """Return the evaluations (runs, targets) that each run spent on the way to each target."""
        return np.minimum(self.hitting_times, self.evaluations[:, None], dtype=np.float64)

    def successes(self) -> Ints:
        """Count the runs that reach each target, as an array (pools, targets)."""
        return np.add.reduceat(np.isfinite(self.hitting_times), self.starts, dtype=np.int64)

    def expected_runtimes(self) -> Floats:
        """Return the ERT (pools, targets): the evaluations spent on a target per success."""
        with np.errstate(divide="ignore"):
            return np.add.reduceat(self.spent(), self.starts) / self.successes()

    def simulate_restarts(self, target: int, repeats: int, random: np.random.Generator) -> Floats:
        """Draw `repeats` runtimes for each run, where a failed run is followed by random ones.

        Those come from the same pool. Each run comes first equally often, so the runtimes within
        the budget are the measured ones.
        """
        times = self.hitting_times[:, target].astype(np.float64)
        starts = self.starts
        pools = np.repeat(np.arange(len(self.sizes)), self.sizes)
        is_reached = np.logical_or.reduceat(np.isfinite(times), starts)[pools]
        runtimes = np.tile(times, repeats)
        going = np.flatnonzero(np.tile(is_reached & np.isinf(times), repeats))
        run = going % len(times)
        runtimes[going] = self.evaluations[run]
        while len(going):
            run = starts[pools[run]] + random.integers(self.sizes[pools[run]])
            runtimes[going] += np.minimum(times[run], self.evaluations[run])
            has_failed = np.isinf(times[run])
            going, run = going[has_failed], run[has_failed]
        return runtimes

    def ecdf(self, budgets: Floats, seed: int = 0) -> Floats:
        """Return the share of (run, target) pairs reached within each budget, with restarts."""
        random = np.random.default_rng(seed)
        runs, targets = self.hitting_times.shape
        repeats = -(-_FEWEST_SIMULATED_RUNS // runs)
        reached = np.zeros(len(budgets))
        step = max(1, _RUNTIMES_AT_ONCE // (runs * repeats))
        for first in range(0, targets, step):
            pooled = self._as_one_target(slice(first, first + step))
            runtimes = np.sort(pooled.simulate_restarts(0, repeats, random))
            reached += np.searchsorted(runtimes, budgets, side="right")
        return reached / (runs * repeats * targets)

    def _as_one_target(self, targets: slice) -> Self:
        """Give each of these targets pools of its own, so that one simulation serves them all."""
        times = self.hitting_times[:, targets].T
        count = len(times)
        return type(self)(
            times.reshape(-1, 1), np.tile(self.evaluations, count), np.tile(self.sizes, count)
        )


def order_statistic(values: Floats, share: float) -> Floats:
    """Return a quantile along the first axis without interpolating: 0.1 of 15 is the 2nd least."""
    return np.quantile(values, share, axis=0, method="inverted_cdf")


def ecdf_table(trials: Trials, dimension: int) -> pd.DataFrame:
    """Tabulate the share of (run, target) pairs `reached` within each `budget_factor`.

    The budget factors and the column `longest_run` are in evaluations per dimension.
    """
    return pd.DataFrame(
        {
            "budget_factor": BUDGET_FACTORS,
            "reached": trials.ecdf(BUDGET_FACTORS * dimension),
            "longest_run": trials.evaluations.max() / dimension,
        }
    )


def ert_table(trials: Trials) -> pd.DataFrame:
    """Tabulate, for each `log_target`, how the pools fare.

    `ert` is their median ERT, `solved` the share of pools in which some run reaches the target, and
    `success_rate` the share of all runs that do.
    """
    successes = trials.successes()
    return pd.DataFrame(
        {
            "log_target": LOG_TARGETS,
            "ert": order_statistic(trials.expected_runtimes(), 0.5),
            "solved": (successes > 0).mean(axis=0),
            "success_rate": successes.sum(axis=0) / trials.sizes.sum(),
        }
    )
