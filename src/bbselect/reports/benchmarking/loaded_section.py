"""The section on the results that were loaded from `result_folders`."""

import pandas as pd

from bbselect.assessment.function_groups import OWN_FUNCTIONS
from bbselect.assessment.virtual_bests import is_virtual_best
from bbselect.errors import InputError, listing
from bbselect.reports.page import Block, Section, Table

_TITLE = "Loaded results"
_CAPTION = "What the logs hold. Optimizers that share a name in the logs carry their folder's name."
_OWN_FUNCTIONS = (
    "On own functions, a precision is the distance to the least value given in result_optima. "
    "They are numbered in the order of their names."
)


def loaded_section(runs: pd.DataFrame) -> Section:
    """Describe the loaded runs. The section is empty if there are none."""
    if runs.empty:
        return Section(_TITLE)
    if "source" not in runs:
        raise InputError(
            "The stored benchmark_runs were loaded by bbselect 0.1.0, which could pool or drop "
            "runs. Run the whole pipeline `benchmarking` to load them again."
        )
    runs = runs.assign(length=runs["evaluations"] / runs["dimension"])
    contents = runs.groupby(["suite", "algorithm"], as_index=False).agg(
        **{
            "dimensions": ("dimension", lambda values: listing(sorted(set(values)))),
            "functions": ("function", "nunique"),
            "runs": ("run", "size"),
            "longest run / dimension": ("length", "max"),
            "loaded from": ("source", lambda folders: listing(sorted(set(folders)), 3)),
        }
    )
    blocks: list[Block] = [
        Table(
            contents.rename(columns={"algorithm": "optimizer"}),
            _CAPTION,
            {"runs": ",", "longest run / dimension": ",.0f"},
        ),
    ]
    if (runs["suite"] == OWN_FUNCTIONS).any():
        blocks.append(_OWN_FUNCTIONS)
    if bests := sorted(set(runs.loc[is_virtual_best(runs), "algorithm"])):
        blocks.append(f"These virtual bests are references, not competitors: {listing(bests)}.")
    findings = []
    if sparse := sorted(set(runs.loc[runs["skips_improvements"], "algorithm"])):
        findings.append(
            f"The logs of {listing(sparse)} do not hold every improvement. A target counts as "
            "reached when the log first shows it, so the true runtimes may be shorter."
        )
    return Section(_TITLE, blocks, findings)
