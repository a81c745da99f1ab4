"""Check a table of runs that a user gives, and bring it into the shape of `benchmark_runs`."""

from typing import Any

import numpy as np
import pandas as pd

from bbselect.assessment.suite_descriptions import describe
from bbselect.errors import InputError, listing
from bbselect.problems.labels import GIVEN_PROBLEMS
from bbselect.running.targets import HITTING_TIME_COLUMNS

_NUMBERS = ["dimension", "evaluations", "precision", *HITTING_TIME_COLUMNS]
_OPTIONAL = {"instance": 1, "outlier_level": np.nan, "aocc": np.nan, "engine": ""}
_SAME_RUN = ["algorithm", "suite", "function", "instance", "outlier_level", "run"]
_EXPECTED = "what bb.benchmark returns, or the table benchmark_runs"


def as_benchmark_runs(runs: Any) -> pd.DataFrame:
    """Return the runs with all columns that a comparison reads, and one name for each optimizer."""
    if not isinstance(runs, pd.DataFrame):
        raise InputError(f"runs must be {_EXPECTED}, not a {type(runs).__name__}.")
    if runs.empty:
        raise InputError("The table has no runs.")
    _check_columns(runs, ["algorithm", "suite", "function"], _NUMBERS)
    runs = runs.reset_index(drop=True).astype({"algorithm": str, "suite": str})
    runs = runs.assign(**{name: value for name, value in _OPTIONAL.items() if name not in runs})
    if len(given := runs[runs["suite"] == GIVEN_PROBLEMS]):
        # Each call of `bb.benchmark` numbers these from 1, so only their names tell them apart.
        _check_columns(given, ["function_name"], [])
        runs.loc[given.index, "function"] = pd.factorize(given["function_name"])[0] + 1
    if "reference_value" in runs:
        _check_same_references(runs)
    for suite, rows in runs.groupby("suite"):
        _check_columns(rows, [], describe(suite).targets.columns)
    runs = _with_distinct_names(runs, ["algorithm"], runs["engine"].astype(str))
    if "budget_factor" in runs:
        budgets = runs["budget_factor"].map("budget {:.0f}d".format, na_action="ignore").astype(str)
        runs = _with_distinct_names(runs, ["algorithm", "suite", "dimension"], budgets)
    _check_same_levels(runs)
    # Joined calls with the same seed repeat a run, which must not count as further evidence.
    return runs.drop_duplicates(_SAME_RUN + _NUMBERS) if "run" in runs else runs


def _with_distinct_names(runs: pd.DataFrame, same: list[str], settings: pd.Series) -> pd.DataFrame:
    """Add a setting to the name where runs differ in it that agree in the columns `same`."""
    differs = settings.groupby([runs[name] for name in same]).transform("nunique") > 1
    names = runs["algorithm"].mask(differs, runs["algorithm"] + " (" + settings + ")")
    return runs.assign(algorithm=names.fillna(runs["algorithm"]))


def _check_columns(runs: pd.DataFrame, labels: list[str], numbers: list[str]) -> None:
    if missing := [name for name in labels + numbers if name not in runs]:
        raise InputError(f"runs lacks the columns {listing(missing, 4)}. Give {_EXPECTED}.")
    if texts := [name for name in numbers if not pd.api.types.is_numeric_dtype(runs[name])]:
        raise InputError(f"The columns {listing(texts, 4)} of runs must hold numbers.")
    if gaps := [name for name in labels + numbers if runs[name].hasnans]:
        raise InputError(
            f"The columns {listing(gaps, 4)} of runs have missing values. A target that a run did "
            "not reach has the hitting time inf."
        )


def _check_same_levels(runs: pd.DataFrame) -> None:
    """Rankings are of the lowest outlier level, so an optimizer that lacks it would vanish."""
    for suite, rows in runs.dropna(subset="outlier_level").groupby("suite"):
        everywhere = set(rows["outlier_level"].unique())
        for (name, d), levels in rows.groupby(["algorithm", "dimension"])["outlier_level"]:
            if missing := everywhere - set(levels.unique()):
                raise InputError(
                    f"On {suite} in {d}d, {name} has no runs at the outlier level "
                    f"{min(missing):g}. Run every optimizer at every level, or compare the runs "
                    "of one level."
                )


def _check_same_references(runs: pd.DataFrame) -> None:
    """Joined tables may use one name for two problems, or two best values for one problem."""
    values = runs.groupby(["suite", "dimension", "function", "instance"])["reference_value"]
    if len(mixed := runs.loc[values.transform("nunique") > 1, "reference_value"]):
        raise InputError(
            f"Runs on one problem differ in their reference_value ({listing(mixed.unique(), 3)}), "
            "so they cannot be compared. Run all optimizers in one call of bb.benchmark, or give "
            "each call the same problems with their optimum."
        )
