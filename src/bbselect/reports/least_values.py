"""What a report says about problems whose least value was searched for, or is in doubt."""

import pandas as pd

from bbselect.reports.wording import counted
from bbselect.running.runs import BEST_FOUND, OPTIMUM, is_below
from bbselect.running.targets import TARGETS


def on_least_values(problems: pd.DataFrame, runs: pd.DataFrame, key: list[str]) -> list[str]:
    """Write a paragraph for each suite that has such problems. `key` names a problem's columns."""
    best = problems.join(runs.groupby(key)["precision"].min(), on=key)
    out_of_reach = best[(best["reference"] == OPTIMUM) & (best["precision"] > TARGETS[0])]
    paragraphs = [
        f"On {counted(len(rows), 'problem')} of {suite}, no run came within {TARGETS[0]:g} of the "
        "stated optimum, so none reached a target. Either that optimum is too low, or the budget "
        "is too small for the scale of the values."
        for suite, rows in out_of_reach.groupby("suite")
    ]
    for suite, rows in best[best["reference"] == BEST_FOUND].groupby("suite"):
        text = (
            f"{suite} states no least value for {counted(len(rows), 'problem')}, so precision is "
            "measured from the best value that a separate, longer search has found. "
        )
        if beaten := is_below(rows["precision"], rows["least_value"]).sum():
            text += (
                f"On {beaten:,} of them a run ended below that value, and counts as having "
                "reached every target. Raise the suite's search_factor to tell such runs apart."
            )
        else:
            text += "No run ended below that value."
        paragraphs.append(text)
    return paragraphs
