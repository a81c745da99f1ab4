"""The section on the results that were loaded from `result_folders`."""

import pandas as pd

from bbselect.assessment.function_groups import OWN_FUNCTIONS
from bbselect.errors import InputError, listing
from bbselect.reports.page import Block, Section, Table

_TITLE = "Loaded results"
_CAPTION = "What the logs hold. Optimizers that share a name in the logs carry their folder's name."
_BIOBJECTIVE = (
    "On bi-objective functions, a precision is how far the hypervolume indicator falls short of "
    "COCO's reference value."
)
_NOTES_BY_SUITE = {
    "bbob-biobj": _BIOBJECTIVE,
    "bbob-biobj-ext": _BIOBJECTIVE,
    "bbob-constrained": (
        "On constrained functions, a runtime counts the evaluations of both the objective and the "
        "constraints, and a precision includes the violation of the constraints."
    ),
    OWN_FUNCTIONS: (
        "On own functions, a precision is the distance to the least value given in result_optima. "
        "They are numbered in the order of their names."
    ),
}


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
            "folders": ("source", lambda folders: listing(sorted(set(folders)), 3)),
        }
    )
    suites = set(runs["suite"])
    blocks: list[Block] = [
        Table(
            contents.rename(columns={"algorithm": "optimizer"}),
            _CAPTION,
            {"runs": ",", "longest run / dimension": ",.0f"},
        ),
        *dict.fromkeys(note for suite, note in _NOTES_BY_SUITE.items() if suite in suites),
    ]
    findings = []
    if sparse := sorted(set(runs.loc[runs["skips_improvements"], "algorithm"])):
        findings.append(
            f"The logs of {listing(sparse)} do not hold every improvement. A target counts as "
            "reached when the log first shows it, so the true runtimes may be shorter."
        )
    return Section(_TITLE, blocks, findings)
