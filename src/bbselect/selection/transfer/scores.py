"""Score the choices of a transfer study on each test suite."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bbselect.problems.table import KEY
from bbselect.selection.gap import achieved
from bbselect.selection.scoring import Score
from bbselect.selection.study.split import FEWEST_PROBLEMS
from bbselect.selection.transfer.design import TOGETHER, UNSEEN, TransferDesign, relation

ARM = ["dimension", "selector", "trained_on", "method"]


def with_results(choices: pd.DataFrame, aocc: pd.DataFrame) -> pd.DataFrame:
    """Add to each choice what the selector, the SBS and the VBS reach on that problem."""
    results = aocc.set_index(KEY).loc[pd.MultiIndex.from_frame(choices[KEY])]
    vbs = np.empty(len(choices))
    for portfolio, rows in choices.groupby("portfolio").indices.items():
        vbs[rows] = results[list(portfolio)].to_numpy()[rows].max(axis=1)
    return choices.assign(
        selector_aocc=achieved(results, choices["choice"]),
        sbs_aocc=achieved(results, choices["sbs"]),
        vbs_aocc=vbs,
    )


def score_by_suite(
    choices: pd.DataFrame, aocc: pd.DataFrame, design: TransferDesign
) -> pd.DataFrame:
    """Return a row for each arm and test suite, and one for all held-out suites together."""
    results = aocc.set_index(KEY)
    return pd.DataFrame(
        dict(zip(ARM, arm, strict=True)) | labels | _scores(rows, results.loc[arm[0]])
        for arm, of_arm in choices.groupby(ARM, sort=False)
        for labels, rows in _tests(of_arm, design)
    )


def _tests(
    choices: pd.DataFrame, design: TransferDesign
) -> Iterator[tuple[dict[str, object], pd.DataFrame]]:
    trained_on, present = choices["trained_on"].iloc[0], set(choices["suite"])
    held_out = [suite for suite in design.held_out if suite in present]
    for suite in filter(present.__contains__, design.suites):
        labels = {"tested_on": suite, "relation": relation(trained_on, suite)}
        yield labels | {"is_held_out": held_out == [suite]}, choices[choices["suite"] == suite]
    if len(held_out) > 1:
        labels = {"tested_on": TOGETHER.join(held_out), "relation": UNSEEN}
        yield labels | {"is_held_out": True}, choices[choices["suite"].isin(held_out)]


def _scores(choices: pd.DataFrame, results: pd.DataFrame) -> dict[str, object]:
    """Score one arm on some problems. The intervals resample functions and training sets."""
    problems = choices.drop_duplicates("problem").set_index("problem")
    reached = choices.pivot(index="repetition", columns="problem", values="selector_aocc")
    score = Score(
        reached[problems.index].to_numpy(),
        problems["sbs_aocc"].to_numpy(),
        problems["vbs_aocc"].to_numpy(),
    )
    is_offered = results.columns.isin(problems["portfolio"].explode())
    functions, aocc = problems["function"].to_numpy(), results.loc[problems.index, is_offered]
    best = aocc.mean().idxmax()
    leads = np.array([score.lead(functions), score.lead(functions, aocc[best].to_numpy())])
    if len(set(functions)) < FEWEST_PROBLEMS:
        leads[:, 1:] = np.nan
    names = ("gap_closed", "low", "high", "lead_over_best", "lead_low", "lead_high")
    return {
        "problems": len(problems),
        "functions": len(set(functions)),
        "sbs": problems["sbs"].mode().iloc[0],
        "best_on_test": best,
        "selector_aocc": score.selector.mean(),
        "sbs_aocc": score.sbs.mean(),
        "best_on_test_aocc": aocc[best].mean(),
        "vbs_aocc": score.vbs.mean(),
        **dict(zip(names, leads.ravel(), strict=True)),
        "remoteness": choices["remoteness"].median(),
    }
