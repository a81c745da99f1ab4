"""The section on the suites that a study's problems come from."""

from collections.abc import Iterator

import pandas as pd

from bbselect.problems.table import KEY
from bbselect.reports.least_values import on_least_values
from bbselect.reports.page import Section, Table
from bbselect.reports.study import views
from bbselect.reports.wording import AOCC_FORMAT, some_of
from bbselect.selection.splits import group_of

_CAPTION = (
    "Each suite in each of the study's dimensions that it has. The instances of a function count "
    "as one function, and so do the problems of a family. The SBS is the best optimizer on that "
    "suite, among all that ran on the whole of it, and is undefined if all tie. The means are of "
    "the {}."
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
        + "; ".join(rows["suite"] + ": " + rows["SBS"])
        + "."
        for dimension, rows in table.dropna().groupby("dimension")
    ]
    formats = {"problems": ",", "functions": ",", "SBS mean": AOCC_FORMAT, "VBS mean": AOCC_FORMAT}
    return Section("The suites", [Table(table, caption, formats), *notes], [*findings, *notes])


def _rows(problems: pd.DataFrame, performance: pd.DataFrame) -> Iterator[dict[str, object]]:
    for dimension, results in views.aocc_tables(performance):
        of_dimension = problems[problems["dimension"] == dimension]
        for suite, rows in of_dimension.groupby("suite", sort=False):
            aocc = results[results.index.isin(rows["problem"])].dropna(axis=1)
            yield {
                "dimension": dimension,
                "suite": suite,
                "problems": len(rows),
                "functions": len(set(group_of(rows))),
                "test problems": len(aocc),
                "SBS": _best(aocc.mean()),
                "SBS mean": aocc.mean().max(),
                "VBS mean": aocc.max(axis=1).mean(),
            }


def _best(means: pd.Series) -> str | None:
    best = views.leaders(means)
    if len(best) == means.count():
        return None
    return some_of(best) + " (tied)" * (len(best) > 1)
