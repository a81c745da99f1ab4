"""Measure how closely the compiled engine agrees with the libraries and the published data."""

import numpy as np
import pandas as pd

from bbselect.problems.table import KEY

TOLERANCE = 1e-6  # two values of a feature agree if their error is at most this
ALLOWED_BIAS = 0.01  # in AOCC, to which two standard errors are added
ALLOWED_PUBLISHED_BIAS = 0.02
LEAST_PUBLISHED_CORRELATION = 0.95

# Ends the name of an optimizer that is given wrong settings, to show that the test can fail.
DETUNED = " (detuned)"
# This close to the optimum ioh's values come in steps, as it adds and subtracts the optimal value.
ROUNDING_REGION = "1e-10 to 1e-4 off it"

_TIE = 1e-3  # runs that are deterministic up to rounding differ by less than this in AOCC


def feature_errors(ours: pd.DataFrame, theirs: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Count the values of each feature that agree, and find its largest error.

    Both tables have a row for each problem and a column for each feature. An error is absolute
    for values below 1 and relative above. Two undefined values agree.
    """
    ours, theirs = ours.align(theirs, join="inner")
    error = (ours - theirs).abs() / theirs.abs().clip(lower=1)
    error = error.fillna(np.inf).where(np.isfinite(ours) | np.isfinite(theirs), 0)
    columns = {
        "reference": reference,
        "values": len(error),
        "agreeing": (error <= TOLERANCE).sum(),
        "largest_error": error.max(),
    }
    return pd.DataFrame(columns).rename_axis("feature").reset_index()


def place_among(library: pd.DataFrame, compiled: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Give each library run the mean of the compiled runs, and its quantile among them.

    Ties are broken at random, so that the quantile is uniform if the engines agree.
    """
    random = np.random.default_rng(seed)
    ours = {key: rows.to_numpy() for key, rows in compiled.groupby([*KEY, "algorithm"])["aocc"]}
    placed = library[[*KEY, "algorithm", "aocc"]].sort_values([*KEY, "algorithm", "aocc"])
    rows = []
    for dimension, problem, algorithm, aocc in placed.itertuples(index=False):
        among = ours[dimension, problem, algorithm.removesuffix(DETUNED)]
        below, tied = (among < aocc - _TIE).sum(), (np.abs(among - aocc) <= _TIE).sum()
        rows.append((among.mean(), (below + random.random() * (tied + 1)) / (len(among) + 1)))
    return placed.reset_index(drop=True).join(pd.DataFrame(rows, columns=["compiled", "quantile"]))


def agreement_with_libraries(placed: pd.DataFrame) -> pd.DataFrame:
    """Judge for each optimizer and dimension whether the two engines reach the same mean AOCC."""
    table = _agreement(placed)
    return table.assign(agrees=table["bias"].abs() <= ALLOWED_BIAS + 2 * table["standard_error"])


def agreement_with_published(paired: pd.DataFrame, placed: pd.DataFrame) -> pd.DataFrame:
    """Judge whether the compiled engine reaches the published mean AOCCs.

    The columns `library_*` say how far the installed library is from the published data.
    """
    table = _agreement(paired)
    is_close = table["bias"].abs() <= ALLOWED_PUBLISHED_BIAS
    table["agrees"] = is_close & (table["correlation"] >= LEAST_PUBLISHED_CORRELATION)
    both = paired.merge(placed, on=[*KEY, "algorithm"], suffixes=("", "_today"))
    today = _agreement(both.assign(compiled=both["aocc_today"])).set_index(
        ["algorithm", "dimension"]
    )
    today = today[["bias", "standard_error"]].add_prefix("library_")
    return table.join(today, on=["algorithm", "dimension"])


def _agreement(paired: pd.DataFrame) -> pd.DataFrame:
    """Compare the column `compiled` with the reference `aocc`, taking problems as the units."""
    rows = []
    for (algorithm, dimension), runs in paired.groupby(["algorithm", "dimension"]):
        means = runs.groupby("problem")[["aocc", "compiled"]].mean()
        theirs, ours = means["aocc"], means["compiled"]
        bias = ours - theirs
        statistics = (theirs.mean(), ours.mean(), bias.mean(), bias.sem(), ours.corr(theirs))
        rows.append((algorithm, dimension, len(means), *statistics))
    measures = ["reference", "compiled", "bias", "standard_error", "correlation"]
    return pd.DataFrame(rows, columns=["algorithm", "dimension", "problems", *measures])
