"""Test the selector of each instance set on every set, and on the problems that it has not seen."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from bbselect.arrays import Bools
from bbselect.selection.instances import SET_KEY, UNSEEN, SetLabel
from bbselect.selection.scoring import Score, single_best

SbsRule = Literal["all_problems", "training_set", "test_set"]  # where the SBS is determined


def score_on_sets(
    training_set: SetLabel,
    choices: pd.Series,
    aocc: pd.DataFrame,
    sets: Mapping[SetLabel, Bools],
    groups: pd.Series,
    sbs_rule: SbsRule,
    may_test: Bools,
) -> Iterator[dict[str, object]]:
    """Yield one selector's rows of the table `gap_closed`.

    Only problems with a result of every optimizer count, because the others have no VBS.

    Args:
        training_set: The label of the set that the selector was trained on.
        choices: The optimizer that it chooses for each problem of its dimension.
        aocc: The mean AOCC, with a row per problem and a column per optimizer.
        sets: Marks the members of each instance set among those problems.
        groups: Labels the problems. One counts as seen if the training set has its label.
        sbs_rule: Says on which problems the SBS is determined.
        may_test: Marks the problems that had no part in choosing the portfolio.
    """
    dimension, *trained_on = training_set
    seen, values = sets[training_set], aocc.to_numpy()
    overall = Score.of(aocc, choices, aocc.columns[single_best(values)])
    is_new = ~groups.isin(groups[seen]).to_numpy()
    counts = may_test & ~np.isnan(overall.vbs)
    unseen = is_new & counts
    tests = {**sets, (dimension, UNSEEN, int(unseen.sum()), 1): unseen}
    for (_, *tested_on), members in tests.items():
        if not (mask := members & counts).any():
            continue
        basis = {"all_problems": slice(None), "training_set": seen, "test_set": mask}[sbs_rule]
        sbs = single_best(values[basis])
        score = replace(overall, sbs=values[:, sbs])
        tested = score.on(mask)
        yield {
            "dimension": dimension,
            **_label_columns("train", trained_on),
            **_label_columns("test", tested_on),
            "overlap": int((seen & mask).sum()),
            "sbs": aocc.columns[sbs],
            "selector_aocc": tested.selector.mean(),
            "sbs_aocc": tested.sbs.mean(),
            "vbs_aocc": tested.vbs.mean(),
            "gap_closed_without_overlap": score.on(mask & is_new).gap_closed(),
            "gap_closed": tested.gap_closed(),
        }


def _label_columns(prefix: str, label: Sequence[object]) -> dict[str, object]:
    return {f"{prefix}_{part}": value for part, value in zip(SET_KEY[1:], label, strict=True)}
