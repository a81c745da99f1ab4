import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor, Measurement
from bbselect.advice.design import POINTS_FACTOR, shifted, to_cells
from bbselect.arrays import Bools, Floats, Ints
from bbselect.datasets.advisors import Advisors
from bbselect.errors import InputError
from bbselect.landscape.black_box import black_box_features
from bbselect.landscape.sampling import sobol_points
from bbselect.optimizers.registry import LibraryAlgorithm, built_in
from bbselect.pipelines.advice.parameters import FEWEST_PROBLEMS, AdviceParameters
from bbselect.pipelines.performance import PerformanceParameters
from bbselect.pipelines.performance.nodes import average_runs, run_optimizers
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.table import from_table, to_table
from bbselect.problems.unscaled import UNSCALED, unscaled_bbob
from bbselect.selection.splits import bbob_function, fold_of, fold_weights, group_of, is_held_out
from bbselect.workflow.shard import Shard

_LOG = logging.getLogger(__name__)
_DESIGNS = 32  # so that no selector learns the quirks of one


@dataclass(frozen=True)
class Cases:
    """The problems of one dimension. All tables have the same rows, by name."""

    definitions: pd.DataFrame
    results: pd.DataFrame  # columns by measure, then algorithm

    @property
    def problems(self) -> dict[str, ManyAffine]:
        return from_table(self.table)

    @property
    def table(self) -> pd.DataFrame:
        return self.definitions.reset_index()

    def take(self, names: pd.Index | Bools) -> "Cases":
        return Cases(self.definitions.loc[names], self.results.loc[names])


def generate_unscaled(problems: pd.DataFrame, parameters: AdviceParameters) -> pd.DataFrame:
    """Single BBOB functions with their own values, each with its optimum somewhere new.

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
    everywhere = {name: own for name, own in parameters.solvers.items() if not own.only_on}
    names = [name for name in parameters.algorithms if name not in parameters.only_on]
    parameters = parameters.model_copy(update={"solvers": everywhere, "algorithms": names})
    return run_optimizers(unscaled, parameters) if len(unscaled) else []


def gather_cases(
    problems: pd.DataFrame, performance: pd.DataFrame, unscaled: pd.DataFrame, runs: pd.DataFrame
) -> dict[int, Cases]:
    """The portfolio is the algorithms that ran on every problem."""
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
            raise InputError(f"No algorithm has run on every problem in {dimension}d.")
        cases[int(dimension)] = Cases(definitions, results)
    return cases


def train_advisors(
    cases: dict[int, Cases], performance: PerformanceParameters, parameters: AdviceParameters
) -> dict[int, Advisor]:
    """The advisors to use. They learn from every BBOB function, but from no test mixture."""
    advisors = {}
    for dimension, everything in cases.items():
        pool = everything.take(~_is_test_mixture(everything.table))
        if shortage := _shortage(pool):
            raise InputError(f"A selector needs {shortage} in {dimension}d.")
        advisors[dimension] = _train(pool, dimension, performance, parameters)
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
        is_test, is_single = _is_test_mixture(table), bbob_function(table) > 0
        folds, weights = fold_of(table), fold_weights(table)
        if is_test.any():
            pairs.append((advisors[dimension], everything.take(is_test)))
        for fold in np.unique(folds[is_single]):
            pool = everything.take(~is_test & (weights[:, fold] == 0))
            if shortage := _shortage(pool):
                _LOG.warning(
                    "Some BBOB functions are not tested in %dd: a selector without them needs %s.",
                    dimension,
                    shortage,
                )
                continue
            advisor = _train(pool, dimension, performance, parameters)
            pairs.append((advisor, everything.take(is_single & (folds == fold))))
    return pairs


def _is_test_mixture(problems: pd.DataFrame) -> Bools:
    return is_held_out(problems) & (bbob_function(problems) == 0)


def _shortage(pool: Cases) -> str | None:
    """What these problems lack for training and cross-validation, if anything."""
    if (count := len(pool.definitions)) < FEWEST_PROBLEMS:
        return f"{FEWEST_PROBLEMS} training problems, and has {count}"
    if len(set(group_of(pool.table))) == 1:
        return "instances of more than one function"
    return None


def _train(
    pool: Cases, dimension: int, performance: PerformanceParameters, parameters: AdviceParameters
) -> Advisor:
    pool = pool.take(_training_names(pool, parameters))
    # One evaluation is kept back, to repeat a point.
    cells = to_cells(sobol_points(dimension, POINTS_FACTOR * dimension - 1, parameters.seed))
    features = pd.concat(
        black_box_features(points, values).set_axis(names)
        for names, points, values in samples(pool, cells, first_seed=0)
    )
    aocc = pool.results["aocc"]
    recipes = {
        name: (solver.library, dict(solver.settings))
        for name in aocc.columns.difference(list(performance.solvers))
        if isinstance(solver := built_in(name, "libraries"), LibraryAlgorithm)
    }
    measurement = Measurement(performance.budget_factor * dimension, recipes)
    return Advisor.fit(features.loc[aocc.index], aocc, group_of(pool.table), cells, measurement)


def _training_names(cases: Cases, parameters: AdviceParameters) -> pd.Index:
    """In random order. Where there are too many, mixtures are left out first."""
    pool = cases.definitions.sample(frac=1, random_state=parameters.seed)
    place = np.argsort(np.argsort(pool["kind"].to_numpy() == "generated", kind="stable"))
    return pool.index[place < parameters.most_problems]


def samples(
    cases: Cases, cells: Ints, first_seed: int
) -> Iterator[tuple[list[str], Floats, Floats]]:
    """Groups of problems: their names, the points (n, d) of one design, and their values (m, n)."""
    problems = cases.problems
    for group in range(min(_DESIGNS, len(problems))):
        names, points = list(problems)[group::_DESIGNS], shifted(cells, first_seed + group)
        yield names, points, np.array([problems[name](points) for name in names])
