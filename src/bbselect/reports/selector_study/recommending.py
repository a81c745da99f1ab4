"""The section that compares `recommend` with the SBS and with NGOpt, nevergrad's selector."""

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Verdict
from bbselect.advice.design import POINTS_FACTOR
from bbselect.advice.doubts import FALSE_ALARMS
from bbselect.problems.table import KEY
from bbselect.problems.unscaled import UNSCALED
from bbselect.reports.page import UNDEFINED, Block, Composite, Section, Table, decimal_table
from bbselect.selection.gap import resampled_gap_closed

_TITLE = "Advice for one function"
_KINDS = {"generated": "MA-BBOB", "bbob": "rescaled BBOB", UNSCALED: "unscaled BBOB"}
_SHARES = dict.fromkeys(map(str, Verdict), ".1%")


def assess_recommend(
    trials: pd.DataFrame,
    oddities: pd.DataFrame,
    ngopt: pd.DataFrame,
    score_on: str,
) -> Section:
    if score_on != "test":
        return Section(_TITLE, ["This is not shown, because it uses the test problems."])
    trials = trials.assign(problems=trials["kind"].map(_KINDS))
    scores = _scores(trials)
    covered = trials.groupby("problems")["covered"].mean()
    rival = _beside_ngopt(trials, ngopt)
    blocks: list[Block] = [
        f"bb.recommend spends {POINTS_FACTOR}d evaluations on a sample, and then names one of the "
        "optimizers, or abstains and names the SBS. Its selectors learn from MA-BBOB mixtures, and "
        "from single BBOB functions, both rescaled and with their own, unscaled values. The "
        "mixtures here are the test problems. Each BBOB function is judged by a selector that was "
        "trained without it, and without any mixture that contains it. Where the sample is "
        "charged, it counts as the start of the run, and the optimizer gets the rest of the "
        "budget. That result is a lower bound, because the evaluations that the optimizer loses "
        "are valued at its final precision.",
        decimal_table(scores, "Mean AOCC, and the gain over the SBS"),
        decimal_table(
            rival, "Beside NGOpt, which chooses by dimension and budget, and needs no sample"
        )
        if len(rival)
        else "NGOpt was not run: it needs nevergrad, and advice.ngopt_problems above 0.",
        "The last four verdicts below are abstentions. Their limits come from cross-validation "
        f"on the training pool, where {FALSE_ALARMS:.0%} of the problems count as unlike the rest. "
        "Twice the stated uncertainty covers the measured AOCC in "
        f"{', '.join(f'{share:.0%} of the cases on {kind}' for kind, share in covered.items())}.",
        Table(_verdicts(trials, "problems"), "Verdicts on the test problems", _SHARES),
        Table(_verdicts(oddities, "function"), "On plainly different functions", _SHARES, True),
    ]
    findings = [
        f"In {row['dimension']}d on {row['problems']}, recommend's AOCC differs from the SBS's by "
        f"{row['gain, free']} with a free sample, and by {row['gain, charged']} with it charged."
        for _, row in scores.iterrows()
    ] + [
        f"In {row['dimension']}d, on {row['count']} problems, recommend with its sample charged "
        f"differs from NGOpt by {row['charged minus NGOpt']}."
        for _, row in rival.iterrows()
    ]
    return Section(_TITLE, blocks, findings)


def _scores(trials: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "dimension": dimension,
            "problems": problems,
            "count": len(rows),
            "SBS": rows["sbs"].mean(),
            "VBS": rows["vbs"].mean(),
            "never abstaining": rows["unguarded"].mean(),
            "free": rows["free"].mean(),
            "charged": rows["charged"].mean(),
            "gain, free": _lead(rows, "free", "sbs"),
            "gain, charged": _lead(rows, "charged", "sbs"),
        }
        for (dimension, problems), rows in trials.groupby(["dimension", "problems"])
    )


def _beside_ngopt(trials: pd.DataFrame, ngopt: pd.DataFrame) -> pd.DataFrame:
    if ngopt.empty:
        return ngopt
    return pd.DataFrame(
        {
            "dimension": dimension,
            "count": len(rows),
            "SBS": rows["sbs"].mean(),
            "recommend, charged": rows["charged"].mean(),
            "NGOpt, one run each": rows["aocc"].mean(),
            "charged minus NGOpt": _lead(rows, "charged", "aocc"),
            "SBS minus NGOpt": _lead(rows, "sbs", "aocc"),
        }
        for dimension, rows in trials.merge(ngopt[[*KEY, "aocc"]], on=KEY).groupby("dimension")
    )


def _verdicts(rows: pd.DataFrame, by: str) -> pd.DataFrame:
    shares = pd.crosstab([rows["dimension"], rows[by]], rows["verdict"], normalize="index")
    return shares.reindex(columns=list(_SHARES), fill_value=0.0).reset_index()


def _lead(rows: pd.DataFrame, first: str, second: str) -> Composite | str:
    """Write the mean difference of two columns, with a bootstrap interval over functions."""
    if rows["group"].nunique() < 2:
        return UNDEFINED
    leads = (rows[first] - rows[second]).to_numpy()
    # A mean is the share closed of a gap of 1.
    mean, low, high = resampled_gap_closed(
        leads[None], np.ones(len(rows)), groups=rows["group"].to_numpy()
    )
    text = f"{mean:+z.3f} ({low:+z.3f} to {high:+z.3f})"
    return Composite(text, mean, {"low": low, "high": high})
