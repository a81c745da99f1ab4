"""The section on whether a selector carries over to other suites than those that trained it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bbselect.reports.page import Block, Composite, Heading, Plot, Section, Table
from bbselect.reports.study import views
from bbselect.reports.study.transfer_plots import draw_matrix, draw_remoteness
from bbselect.reports.wording import AOCC_FORMAT, counted, display_name, interval_cell, joined
from bbselect.selection.study.split import FEWEST_PROBLEMS
from bbselect.selection.transfer.design import TOGETHER, TRAINING, UNSEEN, WHOLE

_METHOD = (
    "Each selector learns from the suites in its row, and is tested on every suite. It chooses "
    "from a portfolio. If that is searched for, each selector has its own, found without the "
    "functions that test it. Its SBS is the member with the highest mean on the training "
    "suites, and is what one would use without a selector. A function that is among the "
    "training problems is tested by cross-validation, with all its instances left out. The 95% "
    "intervals resample functions, each with all its instances, and need at least "
    f"{FEWEST_PROBLEMS} of them. The cost of sampling the features is not charged."
)
_MATRIX = (
    "The gap closed in {}d, in percent, with its interval. A frame marks an interval above zero. "
    "One asterisk marks a training suite, and two mark a suite that is built from the same basic "
    "functions as one. Only the other cells test a suite that the selector has never seen."
)
_REMOTENESS = (
    "How far each test problem lies from the training set in {}d, and what the selector gains over "
    "the SBS on it. The distance is to the nearest training problem, in the selector's features. "
    "At 1, it equals the median distance from a training problem to the nearest one of another "
    "function. The marks along the top are each suite's median."
)
_DETAILS = (
    "Every cell of the matrix ({}d). The means are of the {}. The test suite's own SBS "
    "is known only in hindsight, and the lead over it is a share of the same gap."
)
_SETS = (
    "The gap closed ({}d) when only some of the training problems are chosen, over several draws. "
    "The intervals resample the draws too. The method “matched” sees the features of the test "
    "problems, but none of their results."
)


def describe_transfer(
    scores: pd.DataFrame, choices: pd.DataFrame, performance: pd.DataFrame
) -> Section:
    measure = views.measure(performance)
    blocks: list[Block] = [_METHOD]
    findings: list[str] = []
    for d, rows in scores.groupby("dimension"):
        cells = rows[rows["method"] == WHOLE]
        problems = choices[(choices["dimension"] == d) & (choices["method"] == WHOLE)]
        verdicts = list(_verdicts(d, cells))
        findings += verdicts
        blocks += [
            Heading(f"{d}d"),
            Plot(f"transfer_matrix_{d}d", _MATRIX.format(d), partial(draw_matrix, cells)),
            _details(cells, _DETAILS.format(d, measure)),
            Plot(
                f"transfer_distance_{d}d",
                _REMOTENESS.format(d),
                partial(draw_remoteness, problems, measure),
            ),
            *_by_method(rows, _SETS.format(d)),
        ]
    return Section("Does a selector carry over to other suites?", blocks, findings)


def _verdicts(dimension: int, cells: pd.DataFrame) -> Iterator[str]:
    """State the result of training on the most suites, and count the outcomes of all tests."""
    held_out = cells[cells["is_held_out"]]
    if len(held_out):
        widest = max(held_out["trained_on"], key=lambda name: name.count(TOGETHER))
        rows = held_out[held_out["trained_on"] == widest]
        results = (f"{row.selector} closes {_with_interval(row)}" for row in rows.itertuples())
        yield (
            f"In {dimension}d, trained on {widest} and tested on {rows['tested_on'].iloc[0]}, "
            f"{joined(results)} of the gap from the training suites' SBS, {rows['sbs'].iloc[0]}."
        )
    is_one_suite = ~cells["tested_on"].str.contains(TOGETHER, regex=False)
    unseen = cells[(cells["relation"] == UNSEEN) & is_one_suite]
    if unseen.empty:
        yield f"In {dimension}d, no selector is tested on a suite that it has never seen."
        return
    if lacking := unseen["low"].isna().sum():
        yield (
            f"In {dimension}d, there is no interval for {counted(lacking, 'test')} on a suite that "
            "the selector has never seen, because it has too few functions or no gap."
        )
    if (unseen := unseen.dropna(subset="low")).empty:
        return
    tests = counted(len(unseen), "other test" if lacking else "test")
    yield (
        f"In {dimension}d, of {tests} on a suite that the selector has "
        f"never seen, the interval is above zero in {(unseen['low'] > 0).sum()} and below zero in "
        f"{(unseen['high'] < 0).sum()}. Against the test suite's own SBS, it is "
        f"above zero in {(unseen['lead_low'] > 0).sum()}."
    )


def _with_interval(row: Any) -> Composite | str:
    return _share(row.gap_closed, row.low, row.high)


def _share(value: float, low: float, high: float) -> Composite | str:
    if np.isnan(value):
        return "an undefined share"
    return interval_cell(value, low, high, "{:z.0%}".format)


def _details(cells: pd.DataFrame, caption: str) -> Table:
    leads = cells[["lead_over_best", "lead_low", "lead_high"]].to_numpy()
    columns = {
        "selector": cells["selector"],
        "trained on": cells["trained_on"],
        "tested on": cells["tested_on"],
        "functions": cells["functions"],
        "distance": cells["remoteness"],
        "SBS": cells["sbs"],
        "SBS mean": cells["sbs_aocc"],
        "selector mean": cells["selector_aocc"],
        "VBS mean": cells["vbs_aocc"],
        "gap closed": list(map(_with_interval, cells.itertuples())),
        "the test suite's SBS": cells["best_on_test"],
        "lead over it": [_share(*lead) for lead in leads],
    }
    formats = dict.fromkeys(["SBS mean", "selector mean", "VBS mean"], AOCC_FORMAT)
    return Table(pd.DataFrame(columns), caption, formats | {"distance": ".2f"}, folded=True)


def _by_method(scores: pd.DataFrame, caption: str) -> list[Table]:
    """Compare the ways to choose instances, on the held-out suites or else on all that are new."""
    if (scores["method"] == WHOLE).all():
        return []
    is_shown = scores["is_held_out"]
    rows = scores[is_shown if is_shown.any() else scores["relation"] != TRAINING]
    rows = rows.assign(
        method=rows["method"].map(display_name), cell=list(map(_with_interval, rows.itertuples()))
    )
    labels = {"trained_on": "trained on", "tested_on": "tested on", "method": "problems chosen"}
    table = rows.pivot_table("cell", list(labels), "selector", "first", sort=False)
    table = table.rename_axis(index=list(labels.values())).reset_index(allow_duplicates=True)
    return [Table(table, caption)]
