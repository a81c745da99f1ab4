"""Gathers the problems that advisors learn from, and pairs advisors with those they never saw."""

import logging
from collections.abc import Mapping

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor
from bbselect.advice.training import AdvisorTrainer, Cases
from bbselect.errors import InputError
from bbselect.selection.splits import bbob_function, fold_of, fold_weights

_LOG = logging.getLogger(__name__)


def cases_by_dimension(problems: pd.DataFrame, performance: pd.DataFrame) -> dict[int, Cases]:
    """Return the problems of each dimension, with the optimizers that ran on all of them."""
    cases = {}
    for dimension, rows in problems.groupby("dimension"):
        definitions = rows.set_index("problem")
        measured = performance[performance["dimension"] == dimension]
        results = measured.pivot(
            index="problem", columns="algorithm", values=["aocc", "final_score"]
        )
        results = results.reindex(definitions.index).dropna(axis=1)
        if results.empty:
            raise InputError(f"No optimizer has run on every problem in {dimension}d.")
        cases[int(dimension)] = Cases(definitions, results)
    return cases


def unseen_pairs(
    advisors: Mapping[int, Advisor], cases: Mapping[int, Cases], trainer: AdvisorTrainer
) -> list[tuple[Advisor, Cases]]:
    """Pair the problems to test on with advisors that have not seen them.

    The test mixtures go to the advisor that is used. That one knows every BBOB function, so each
    fold of these gets an advisor trained without them, and without any mixture that contains one.
    """
    pairs = []
    for dimension, everything in cases.items():
        table = everything.table
        is_test, is_single = everything.is_test_mixture, bbob_function(table) > 0
        folds, weights = fold_of(table), fold_weights(table)
        if is_test.any():
            pairs.append((advisors[dimension], everything.take(is_test)))
        for fold in np.unique(folds[is_single]):
            pool = everything.take(~is_test & (weights[:, fold] == 0))
            if shortage := pool.shortage():
                _LOG.warning(
                    "Some BBOB functions are not tested in %dd: a selector without them needs %s.",
                    dimension,
                    shortage,
                )
                continue
            advisor = trainer.train(pool, dimension)
            pairs.append((advisor, everything.take(is_single & (folds == fold))))
    return pairs
