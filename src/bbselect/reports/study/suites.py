"""The section on the suites that a study's problems come from."""

from collections.abc import Iterator

import pandas as pd

from bbselect.assessment.leaders import leaders
from bbselect.problems.table import KEY
from bbselect.reports.least_values import on_least_values
from bbselect.reports.page import Section, Table
from bbselect.reports.study import views
from bbselect.reports.wording import AOCC_FORMAT

_CAPTION = (
    "Each suite in each of the study's dimensions that it has. The instances of a function count "
    "as one function, and so do the problems of a family. A suite's own SBS and VBS count the "
    "optimizers that ran on the whole of it. The means are of the {}."
)
_ONLY_TESTED = " The optimizers are compared on the suite's test problems alone."


def describe_suites(
    problems: pd.DataFrame, performance: pd.DataFrame, *runs: pd.DataFrame
) -> Section:
    """Compare the optimizers on each suite. After rounds, only the test problems have results."""
    table = pd.DataFrame(_rows(problems, performance))
    notes = on_least_values(problems, pd.concat(it[[*KEY, "precision"]] for it in runs), KEY)
    caption, scope = _CAPTION.format(views.measure(performance)), ""
    if table["test problems"].equals(table["problems"]):
        table = table.drop(columns="test problems")
    else:
        caption, scope = caption + _ONLY_TESTED, ", by the test problems alone"
    findings = [
        f"The best optimizer of each suite in {dimension}d{scope}. "
        + "; ".join(rows["suite"] + ": " + rows["best"])
        + "."
        for dimension, rows in table.dropna().groupby("dimension")
    ]
    formats = {
        "problems": ",",
        "functions": ",",
        "its SBS's mean": AOCC_FORMAT,
        "its VBS's mean": AOCC_FORMAT,
    }
    return Section("The suites", [Table(table, caption, formats)], [*findings, *notes])


def _rows(problems: pd.DataFrame, performance: pd.DataFrame) -> Iterator[dict[str, object]]:
    for dimension, results in views.aocc_tables(performance):
        of_dimension = problems[problems["dimension"] == dimension]
        families = views.families(problems, dimension)
        for suite, rows in of_dimension.groupby("suite", sort=False):
            aocc = results[results.index.isin(rows["problem"])].dropna(axis=1)
            yield {
                "dimension": dimension,
                "suite": suite,
                "problems": len(rows),
                "functions": families[rows["problem"]].nunique(),
                "test problems": len(aocc),
                "best": _best(aocc, families),
                "its SBS's mean": aocc.mean().max(),
                "its VBS's mean": aocc.max(axis=1).mean(),
            }


def _best(aocc: pd.DataFrame, families: pd.Series) -> str | None:
    """Name the best optimizer, unless there are no results or all have the same mean."""
    if aocc.mean().nunique() < 2:
        return None
    return views.verdict(leaders(aocc, families[aocc.index]))
