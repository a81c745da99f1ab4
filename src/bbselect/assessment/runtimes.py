"""Fixed-target measures: expected runtimes, simulated restarts, and their distribution.

A runtime is a number of evaluations. It is inf where the target is not reached, in every measure.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from bbselect.arrays import Floats, Ints
from bbselect.running.targets import HITTING_TIME_COLUMNS, LOG_TARGETS

BUDGET_FACTORS = 10 ** (np.arange(161) / 20)
"""Where distributions are read: 1 to 1e8 evaluations a dimension."""

_FEWEST_SIMULATED_RUNS = 300  # for each target, which puts an ECDF's noise below 0.01


@dataclass(frozen=True)
class Trials:
    """One algorithm's runs in one dimension, in pools: those that may restart one another."""

    hitting_times: Floats  # (runs, targets), pool after pool
    evaluations: Ints  # (runs,) what each run spent in all
    sizes: Ints  # (pools,)

    @classmethod
    def of(cls, runs: pd.DataFrame, pool: str | None = None) -> Self:
        """From a table of runs, pooled by the sorted values of a column, or else all together."""
        pools = pd.factorize(runs[pool], sort=True)[0] if pool else np.zeros(len(runs), np.int64)
        order = np.argsort(pools, kind="stable")
        return cls(
            runs[HITTING_TIME_COLUMNS].to_numpy()[order],
            runs["evaluations"].to_numpy()[order],
            np.bincount(pools),
        )

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def successes(self) -> Ints:
        """(pools, targets): how many runs reach the target."""
        return np.add.reduceat(np.isfinite(self.hitting_times), self.starts, dtype=np.int64)

    def expected_runtimes(self) -> Floats:
        """(pools, targets): ERT, all that was spent on the way to the target, per success."""
        spent = np.minimum(self.hitting_times, self.evaluations[:, None], dtype=np.float64)
        with np.errstate(divide="ignore"):
            return np.add.reduceat(spent, self.starts) / self.successes()

    def simulate_restarts(self, target: int, repeats: int, random: np.random.Generator) -> Floats:
        """(runs * repeats,): runtimes when a failed run is followed by random ones of its pool.

        Each run comes first equally often, so runtimes within the budget are those measured.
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
        """The share of (run, target) pairs reached within each budget, with simulated restarts."""
        random = np.random.default_rng(seed)
        runs, targets = self.hitting_times.shape
        repeats = -(-_FEWEST_SIMULATED_RUNS // runs)
        reached = np.zeros(len(budgets))
        for target in range(targets):
            runtimes = np.sort(self.simulate_restarts(target, repeats, random))
            reached += np.searchsorted(runtimes, budgets, side="right")
        return reached / (runs * repeats * targets)


def order_statistic(values: Floats, share: float) -> Floats:
    """The quantile along the first axis that is itself a value: of 15, 0.1 gives the 2nd least."""
    return np.quantile(values, share, axis=0, method="inverted_cdf")


def ecdf_table(trials: Trials, dimension: int) -> pd.DataFrame:
    """`reached` by `budget_factor`, and the `longest_run`, also in evaluations a dimension."""
    return pd.DataFrame(
        {
            "budget_factor": BUDGET_FACTORS,
            "reached": trials.ecdf(BUDGET_FACTORS * dimension),
            "longest_run": trials.evaluations.max() / dimension,
        }
    )


def ert_table(trials: Trials) -> pd.DataFrame:
    """By `log_target`: the pools' median `ert`, the share of them `solved`, and of runs."""
    successes = trials.successes()
    return pd.DataFrame(
        {
            "log_target": LOG_TARGETS,
            "ert": order_statistic(trials.expected_runtimes(), 0.5),
            "solved": (successes > 0).mean(axis=0),
            "success_rate": successes.sum(axis=0) / trials.sizes.sum(),
        }
    )
