"""The precision of runs after a given number of evaluations.

A table of runs has each run's final precision, but of the way there only the hitting times. So an
earlier precision is known only to the next target, unless the table has the column `history`.
"""

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.running.targets import Targets


def is_exact_at(runs: pd.DataFrame, budget: float) -> bool:
    """Tell whether the precision of every run is known exactly at this budget."""
    return has_history(runs) or bool((runs["evaluations"] <= budget).all())


def has_history(runs: pd.DataFrame) -> bool:
    return "history" in runs and bool(runs["history"].notna().all())


def precisions_at(runs: pd.DataFrame, budgets: Floats, targets: Targets) -> Floats:
    """Return the precisions (runs, budgets), but none below the target that counts as solved.

    Unless all are exact at a budget, all are rounded up to a target, so that no optimizer gains by
    being known better. A run that has reached no target by then has inf.
    """
    if has_history(runs):
        precisions = [
            np.append(np.inf, history)[history.index.searchsorted(budgets, side="right")] - least
            for history, least in zip(runs["history"], runs["reference_value"], strict=True)
        ]
        return np.maximum(precisions, targets.solved)
    reached = (runs[targets.columns].to_numpy()[..., None] <= budgets).sum(axis=1)
    precisions = np.append(np.inf, targets.values)[reached]
    precisions[:, budgets >= runs["evaluations"].max()] = runs["precision"].to_numpy()[:, None]
    return np.maximum(precisions, targets.solved)


def precision_scores(precisions: Floats, targets: Targets) -> Floats:
    """Return the negated log10 of precisions. Infinite ones count as just worse than all others."""
    step = targets.values[0] / targets.values[1]
    worst = precisions.max(initial=targets.values[0], where=np.isfinite(precisions))
    return -np.minimum(np.log10(precisions), np.log10(worst) + np.log10(step))
