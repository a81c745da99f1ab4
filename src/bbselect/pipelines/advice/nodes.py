import logging

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor
from bbselect.advice.training import AdvisorTrainer, Cases
from bbselect.advice.trials import held_out_trials, out_of_distribution_trials
from bbselect.assessment.averages import average_runs
from bbselect.datasets.advisors import Advisors
from bbselect.errors import InputError
from bbselect.pipelines.advice.parameters import AdviceParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.problems.table import to_table
from bbselect.problems.unscaled import UNSCALED, unscaled_bbob
from bbselect.selection.splits import bbob_function, fold_of, fold_weights
from bbselect.workflow.shard import Shard

_LOG = logging.getLogger(__name__)


def generate_unscaled(problems: pd.DataFrame, parameters: AdviceParameters) -> pd.DataFrame:
    """List single BBOB functions that keep their own values, to train on beside the mixtures.

    MA-BBOB raises its components to powers, so it has no plain quadratic, nor much else that is
    smooth at its optimum. Users' functions often are.
    """
    tables = [
        to_table(
            unscaled_bbob(int(dimension), parameters.unscaled_instances, parameters.seed), UNSCALED
        )
        for dimension in problems["dimension"].unique()
        if parameters.unscaled_instances
    ]
    return pd.concat(tables, ignore_index=True) if tables else problems[:0]


def run_on_unscaled(unscaled: pd.DataFrame, parameters: PerformanceParameters) -> list[Shard]:
    """Plan the runs on the unscaled problems, but for the solvers that have `only_on`."""
    everywhere = {name: own for name, own in parameters.solvers.items() if not own.only_on}
    names = [name for name in parameters.algorithms if name not in parameters.only_on]
    parameters = parameters.model_copy(update={"solvers": everywhere, "algorithms": names})
    return parameters.plan.shards(unscaled) if len(unscaled) else []


def gather_cases(
    problems: pd.DataFrame, performance: pd.DataFrame, unscaled: pd.DataFrame, runs: pd.DataFrame
) -> dict[int, Cases]:
    """Gather the problems of each dimension, with the optimizers that ran on all of them."""
    if len(runs):
        problems = pd.concat([problems, unscaled])
        performance = pd.concat([performance, average_runs(runs)])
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


def train_advisors(
    cases: dict[int, Cases], performance: PerformanceParameters, parameters: AdviceParameters
) -> dict[int, Advisor]:
    """Train each dimension's advisor on all problems but the test mixtures."""
    advisors = {}
    for dimension, everything in cases.items():
        pool = everything.take(~everything.is_test_mixture)
        if shortage := pool.shortage():
            raise InputError(f"A selector needs {shortage} in {dimension}d.")
        advisors[dimension] = _trainer(performance, parameters).train(pool, dimension)
    return advisors


def pair_with_unseen(
    advisors: Advisors,
    cases: dict[int, Cases],
    performance: PerformanceParameters,
    parameters: AdviceParameters,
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
            advisor = _trainer(performance, parameters).train(pool, dimension)
            pairs.append((advisor, everything.take(is_single & (folds == fold))))
    return pairs


def try_advisors(tests: list[tuple[Advisor, Cases]]) -> pd.DataFrame:
    """Record the verdict on each held-out problem, and the AOCC of following the advice."""
    return pd.concat([held_out_trials(*test) for test in tests], ignore_index=True)


def try_out_of_distribution(advisors: Advisors, parameters: AdviceParameters) -> pd.DataFrame:
    """Record the verdicts on functions that are unlike any training problem."""
    tables = [out_of_distribution_trials(each, parameters.seed) for each in advisors.values()]
    return pd.concat(tables, ignore_index=True)


def _trainer(performance: PerformanceParameters, parameters: AdviceParameters) -> AdvisorTrainer:
    return AdvisorTrainer(
        performance.budget_factor, performance.solvers, parameters.most_problems, parameters.seed
    )
