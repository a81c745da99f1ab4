"""The measures of performance, each as a score of which more is better."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.running.targets import FINAL_TARGET, HITTING_TIME_COLUMNS, LOG_TARGETS, TARGETS

MeasureName = Literal["aocc", "ert", "precision"]

# Without a success, the ERT counts as this many times the most that one success could have cost.
FAILURE_PENALTY = 10

_LOG_WORST, _LOG_BEST = float(LOG_TARGETS[0]), float(LOG_TARGETS[-1])
# Between two targets the precision is taken to lie halfway, which halves the first and last step.
_STEPS = np.r_[0.5, np.ones(len(TARGETS) - 2), 0.5] / (len(TARGETS) - 1)
_NAMES = {"aocc": "AOCC", "ert": "negated log10 ERT", "precision": "negated log10 precision"}


@dataclass(frozen=True)
class Measure:
    """Says how the runs of an optimizer on a problem become one score.

    Attributes:
        name: The area over the convergence curve, the expected runtime, or the final precision.
        budget_factor: The evaluations per dimension that count.
        is_cut: Whether the runs went on beyond that budget. AOCC and precision are then read from
            the hitting times, to within half of the step between two targets.
        target: The precision that counts as a success for the ERT. It is one of the 51 targets.
    """

    name: MeasureName = "aocc"
    budget_factor: int = 2000
    is_cut: bool = False
    target: float = FINAL_TARGET

    @property
    def is_papers(self) -> bool:
        return self.name == "aocc" and not self.is_cut

    @property
    def label(self) -> str:
        """The name of the score in tables and on axes."""
        return _NAMES[self.name] + f" at {self.budget_factor}d" * self.is_cut

    def hitting_times(self, runs: pd.DataFrame) -> pd.DataFrame:
        """Return the `evaluations` and the hitting times, as if the runs ended at the budget."""
        times, evaluations = runs[HITTING_TIME_COLUMNS], runs["evaluations"]
        if self.is_cut:
            budgets = self._budgets(runs).astype(int)
            times = times.mask(times.gt(budgets, axis=0), np.inf)
            evaluations = evaluations.clip(upper=budgets)
        return times.assign(evaluations=evaluations)

    def terms(self, runs: pd.DataFrame) -> pd.DataFrame:
        """Return what each run contributes. `score` takes the means of these columns."""
        if self.name != "ert":
            values = self._aocc(runs) if self.name == "aocc" else -self.log_precision(runs)
            return pd.DataFrame({"score": values})
        column = HITTING_TIME_COLUMNS[np.abs(np.log(TARGETS / self.target)).argmin()]
        times, budgets = runs[column].astype(float), self._budgets(runs)
        spent = np.minimum(times, np.minimum(budgets, runs["evaluations"]))
        return pd.DataFrame(
            {"spent": spent, "success": 1.0 * (times <= budgets), "budget": budgets}
        )

    def score(self, means: pd.DataFrame, runs: pd.Series) -> pd.Series:
        """Score groups of runs, given the means of their `terms` and their number."""
        if self.name != "ert":
            return means["score"]
        penalty = FAILURE_PENALTY * runs * means["budget"]
        return -np.log10(np.minimum(self.plain_value(means), penalty))

    def plain_value(self, means: pd.DataFrame) -> pd.Series:
        """Return the ERT, which is infinite without a success, or the geometric mean precision."""
        return means["spent"] / means["success"] if self.name == "ert" else 10 ** -means["score"]

    def log_precision(self, runs: pd.DataFrame) -> pd.Series:
        """Return the log10 of each run's precision at the budget, but not below the last target."""
        final = np.log10(runs["precision"].clip(FINAL_TARGET, np.finfo(float).max))
        if not self.is_cut:
            return final
        reached = self._sum_over_targets(runs, 1)
        # A run was never better than at its end, which also says something above the first target.
        return np.maximum(_LOG_WORST + (_LOG_BEST - _LOG_WORST) * reached.clip(max=1), final)

    def _aocc(self, runs: pd.DataFrame) -> pd.Series:
        if not self.is_cut:
            return runs["aocc"]
        return (self._sum_over_targets(runs, np.inf) / self._budgets(runs)).clip(upper=1)

    def _sum_over_targets(self, runs: pd.DataFrame, most: float) -> Floats:
        """Add up each target's step, times the evaluations for which it held, up to `most`."""
        budgets, total = self._budgets(runs).to_numpy(), np.zeros(len(runs))
        for step, column in zip(_STEPS, HITTING_TIME_COLUMNS, strict=True):
            total += step * (budgets + 1 - runs[column].to_numpy(float)).clip(0, most)
        return total

    def _budgets(self, runs: pd.DataFrame) -> pd.Series:
        return self.budget_factor * runs["dimension"].astype(float)


AOCC = Measure()
