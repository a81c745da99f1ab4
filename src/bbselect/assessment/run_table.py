"""The table of benchmark runs, which holds our own runs and those loaded from logs."""

import numpy as np
import pandas as pd

from bbselect.assessment.function_groups import function_name
from bbselect.assessment.runtimes import Trials
from bbselect.assessment.suite_descriptions import describe
from bbselect.problems.table import KEY, MA_BBOB
from bbselect.running.targets import ALL_TARGETS, HITTING_TIME_COLUMNS

LOADED = "loaded"  # what the column `engine` holds for a run from a log
_COLUMNS = [
    *("suite", "outlier_level", "dimension", "function", "function_name", "instance"),
    *("algorithm", "engine", "run", "aocc", "precision", "evaluations", *HITTING_TIME_COLUMNS),
    *("budget_factor", "source", "skips_improvements"),
]


def gather_runs(
    shards: pd.DataFrame, loaded: pd.DataFrame, listed: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Join all runs in one table. Loaded runs have a `source`, but no AOCC, budget or level."""
    if not shards.empty:
        suites = (_numbered(rows, suite, listed) for suite, rows in shards.groupby("suite"))
        shards = pd.concat(suites).assign(source="", skips_improvements=False)
    if not loaded.empty:
        loaded = _rename_namesakes(loaded, taken=set(shards.get("algorithm", ())))
        same_problem = loaded.groupby(["suite", "algorithm", "dimension", "function", "instance"])
        loaded = loaded.assign(engine=LOADED, run=same_problem.cumcount())
    runs = pd.concat([part for part in (shards, loaded) if not part.empty], ignore_index=True)
    further = [name for name in ALL_TARGETS.columns if name in runs and name not in _COLUMNS]
    return runs.reindex(columns=[*_COLUMNS, *further])


def tabulate_ert(runs: pd.DataFrame) -> pd.DataFrame:
    """Compute each optimizer's ERT and success rate on each function, at every recorded target.

    `log_target` is NaN for the targets of bi-objective suites that are not positive.
    """
    labels = ["suite", "outlier_level", "dimension", "algorithm"]
    tables = []
    for (suite, *_), rows in runs.groupby(labels, dropna=False):
        targets = describe(suite).recorded
        trials, exponents = Trials.of(rows, "function", targets), pd.Series(targets.exponents)
        functions = np.sort(rows["function"].unique())
        measures = {
            "function": np.repeat(functions, len(targets)),
            "target": np.tile(targets.values, len(functions)),
            "log_target": np.tile(exponents.reindex(range(len(targets))), len(functions)),
            "ert": trials.expected_runtimes().ravel(),
            "success_rate": (trials.successes() / trials.sizes[:, None]).ravel(),
        }
        tables.append(pd.DataFrame(rows[labels].iloc[0].to_dict() | measures))
    return pd.concat(tables, ignore_index=True)


def _numbered(runs: pd.DataFrame, suite: str, listed: pd.DataFrame | None) -> pd.DataFrame:
    """Give the runs on one suite their `function`, `function_name` and `instance`."""
    if listed is not None and suite in set(listed.get("suite", ())):
        found = runs[KEY].merge(listed, on=KEY, how="left").set_axis(runs.index)
        numbers = found[["suite_function", "function_name", "instance"]]
        return runs.assign(**numbers.rename(columns={"suite_function": "function"}))
    if suite == MA_BBOB:
        function, instance = runs["problem"].str.split(expand=True).to_numpy(int).T
        runs = runs.assign(function=function, instance=instance)
    runs = runs.astype({"function": int, "instance": int})
    return runs.assign(function_name=[function_name(suite, it) for it in runs["function"]])


def _rename_namesakes(loaded: pd.DataFrame, taken: set[str]) -> pd.DataFrame:
    """Add "(loaded)" to the name of a loaded optimizer if one of ours has the same name."""
    names = set(loaded["algorithm"])
    renamed = {}
    for name in sorted(names & taken):
        label = f"{name} ({LOADED})"
        while label in names | taken:
            label += "'"
        renamed[name] = label
    return loaded.replace({"algorithm": renamed})
