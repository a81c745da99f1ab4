"""The section on the runs that were chosen in rounds."""

import pandas as pd

from bbselect.reports.page import Block, Section, Table
from bbselect.reports.wording import PERCENT_FORMAT, counted, dimension_name, percent

_READING = (
    "The optimizers did not run on every problem. The selector was trained on results that were "
    "chosen in rounds, and on estimates for the optimizers that a problem did not get. The other "
    "sections take every result of an optimizer from the test problems, on which all of them ran. "
    "So do the SBS and the gap closed. A result is one optimizer's runs on one "
    "problem."
)


def describe_rounds(
    problems: pd.DataFrame, chosen: pd.DataFrame, performance: pd.DataFrame
) -> Section:
    """Count the results. `chosen` holds those of the rounds, and `performance` the tests'."""
    blocks: list[Block] = [_READING]
    findings = []
    for dimension, rows in chosen.groupby("dimension"):
        tests = performance[performance["dimension"] == dimension]
        every = (problems["dimension"] == dimension).sum() * tests["algorithm"].nunique()
        used, tested = rows["problem"].nunique(), tests["problem"].nunique()
        findings.append(
            f"In {dimension_name(dimension)} the rounds took {counted(len(rows), 'result')} on "
            f"{counted(used, 'problem')}, and the {counted(tested, 'test problem')} "
            f"{len(tests):,} more. That is {percent((len(rows) + len(tests)) / every)} of "
            "running every optimizer on every problem."
        )
        table = rows.groupby("algorithm").agg(problems=("runs", "size"), runs=("runs", "sum"))
        table = table.assign(share=table["problems"] / used).rename_axis("optimizer")
        blocks.append(
            Table(
                table.sort_values("problems", ascending=False, kind="stable").reset_index(),
                f"How many of the {used:,} training problems in {dimension_name(dimension)} each "
                "optimizer ran on.",
                {"problems": ",", "runs": ",", "share": PERCENT_FORMAT},
            )
        )
    return Section("The rounds", blocks, findings)
