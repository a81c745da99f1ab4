"""Before compiled work starts, compare some of the study's own problems with ioh."""

import pandas as pd

from bbselect.problems.library import spot_check
from bbselect.problems.table import from_table, is_from_suite

_CHECKED_PER_DIMENSION = 48


def spot_check_problems(problems: pd.DataFrame) -> None:
    """Raise an error if some evenly spread MA-BBOB problems of the table disagree with ioh."""
    for _, rows in problems[~is_from_suite(problems)].groupby("dimension"):
        evenly_spread = rows.iloc[:: max(1, len(rows) // _CHECKED_PER_DIMENSION)]
        for problem in from_table(evenly_spread).values():
            spot_check(problem)
