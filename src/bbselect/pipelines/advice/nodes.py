import pandas as pd

from bbselect.advice.advisor import Advisor
from bbselect.advice.held_out import cases_by_dimension, unseen_pairs
from bbselect.advice.training import AdvisorTrainer, Cases
from bbselect.advice.trials import held_out_trials, out_of_distribution_trials
from bbselect.assessment.averages import average_runs
from bbselect.datasets.advisors import Advisors
from bbselect.errors import InputError
from bbselect.pipelines.advice.parameters import AdviceParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.problems.table import to_table
from bbselect.problems.unscaled import UNSCALED, unscaled_bbob
from bbselect.workflow.shard import Shard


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
    names = [name for name in parameters.algorithms if name not in parameters.solvers]
    parameters = parameters.model_copy(update={"solvers": everywhere, "algorithms": names})
    return parameters.plan.shards(unscaled) if len(unscaled) else []


def gather_cases(
    problems: pd.DataFrame, performance: pd.DataFrame, unscaled: pd.DataFrame, runs: pd.DataFrame
) -> dict[int, Cases]:
    """Gather the problems of each dimension, with the optimizers that ran on all of them."""
    if len(runs):
        problems = pd.concat([problems, unscaled])
        performance = pd.concat([performance, average_runs(runs)])
    return cases_by_dimension(problems, performance)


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
    """Pair the problems to test on with advisors that have not seen them."""
    return unseen_pairs(advisors, cases, _trainer(performance, parameters))


def try_advisors(tests: list[tuple[Advisor, Cases]]) -> pd.DataFrame:
    """Record the verdict on each held-out problem, and the AOCC of following the advice."""
    return pd.concat([held_out_trials(*test) for test in tests], ignore_index=True)


def try_out_of_distribution(advisors: Advisors, parameters: AdviceParameters) -> pd.DataFrame:
    """Record the verdicts on functions that are unlike any training problem."""
    tables = [out_of_distribution_trials(each, parameters.seed) for each in advisors.values()]
    return pd.concat(tables, ignore_index=True)


def _trainer(performance: PerformanceParameters, parameters: AdviceParameters) -> AdvisorTrainer:
    return AdvisorTrainer(performance.budget_factor, parameters.most_problems, parameters.seed)
