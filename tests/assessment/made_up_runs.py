"""Runs whose measures can be worked out by hand."""

import numpy as np
import pandas as pd

from bbselect.running.targets import HITTING_TIME_COLUMNS, TARGETS


def runs_that_hit(times, evaluations=100, targets=51, **labels):
    """Each run hits its first `targets` targets all at its time, and no other."""
    is_hit = np.arange(51) < np.reshape(targets, (-1, 1))
    table = pd.DataFrame(
        np.where(is_hit, np.reshape(times, (-1, 1)), np.inf), columns=HITTING_TIME_COLUMNS
    )
    labels = {"dimension": 2, "function": 1, "algorithm": "a", **labels}
    reached = np.isfinite(table).sum(axis=1)
    precision = 0.9 * np.append(1e4, TARGETS)[reached]
    return table.assign(**{"evaluations": evaluations, "precision": precision} | labels)


def descents(random, paces, functions=3, runs=8, budget=400, **labels):
    """Each run needs about its optimizer's pace in evaluations from one target to the next."""
    tables = []
    for name, pace in paces.items():
        steps = random.gamma(2, pace / 2, (functions * runs, 51))
        times = np.ceil(steps.cumsum(axis=1))
        times[times > budget] = np.inf
        table = pd.DataFrame(times, columns=HITTING_TIME_COLUMNS)
        columns = {
            "evaluations": np.minimum(times[:, -1], budget).astype(int),
            "precision": 0.9 * np.append(1e4, TARGETS)[np.isfinite(times).sum(axis=1)],
            "function": np.repeat(np.arange(1, functions + 1), runs),
            "algorithm": name,
        }
        tables.append(table.assign(**columns))
    labels = {"suite": "bbob", "dimension": 2, **labels}
    return pd.concat(tables, ignore_index=True).assign(**labels)
