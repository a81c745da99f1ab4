"""What a report says about problems whose least value had to be searched for."""

import pandas as pd

from bbselect.reports.wording import counted
from bbselect.running.runs import BEST_FOUND, is_below


def on_least_values(problems: pd.DataFrame, runs: pd.DataFrame, key: list[str]) -> list[str]:
    """Write a paragraph for each suite that has such problems. `key` names a problem's columns."""
    searched = problems[problems["reference"] == BEST_FOUND]
    best = searched.join(runs.groupby(key)["precision"].min(), on=key)
    paragraphs = []
    for suite, rows in best.groupby("suite"):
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
