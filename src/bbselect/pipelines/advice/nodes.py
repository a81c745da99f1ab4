from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bbselect.advice.advisor import Advisor, Measurement
from bbselect.advice.design import POINTS_FACTOR, shifted, to_cells
from bbselect.arrays import Floats, Ints
from bbselect.datasets.execution import Shard
from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.landscape.black_box import black_box_features
from bbselect.landscape.sampling import sobol_points
from bbselect.optimizers.table import LibraryAlgorithm, built_in
from bbselect.pipelines.advice.parameters import FEWEST_PROBLEMS, AdviceParameters
from bbselect.pipelines.performance.nodes import average_runs, run_optimizers
from bbselect.pipelines.performance.parameters import PerformanceParameters
from bbselect.pipelines.problem_table import from_table, to_table
from bbselect.pipelines.selector_study.split import is_held_out
from bbselect.problems.box import LOWER, UPPER
from bbselect.problems.many_affine import ManyAffine
from bbselect.problems.mixture import SCALE_FACTORS
from bbselect.problems.sampling import FUNCTIONS, INSTANCES

UNSCALED = "unscaled"

_DESIGNS = 32  # so that no selector learns the quirks of one
_DECADES = 10  # that MA-BBOB gives a component of weight 1
_BBOB_REACH = 0.8  # BBOB's optima lie in this share of the box


@dataclass(frozen=True)
class Cases:
    """The problems of one dimension. All tables have the same rows, by name."""

    definitions: pd.DataFrame
    results: pd.DataFrame  # columns by measure, then algorithm

    @property
    def problems(self) -> dict[str, ManyAffine]:
        return from_table(self.definitions.reset_index())

    def take(self, names: pd.Index) -> "Cases":
        return Cases(self.definitions.loc[names], self.results.loc[names])


def generate_unscaled(problems: pd.DataFrame, parameters: AdviceParameters) -> pd.DataFrame:
    """Single BBOB functions with their own values, each with its optimum somewhere new.

    MA-BBOB raises its components to powers, so it has no plain quadratic, nor much else that is
    smooth at its optimum. Users' functions often are.
    """
    tables = [
        to_table(dict(_unscaled(int(dimension), parameters)), UNSCALED)
        for dimension in problems["dimension"].unique()
        if parameters.unscaled_instances
    ]
    return pd.concat(tables, ignore_index=True) if tables else problems[:0]


def _unscaled(dimension: int, parameters: AdviceParameters) -> Iterator[tuple[str, ManyAffine]]:
    for number in range(parameters.unscaled_instances):
        for function, weights in enumerate(np.diag(SCALE_FACTORS / _DECADES), 1):
            name = f"u{function:02}-{number:04}"
            random = np.random.default_rng(int(fingerprint(parameters.seed, dimension, name), 16))
            instances = random.integers(1, INSTANCES, FUNCTIONS, endpoint=True)
            optimum = _BBOB_REACH * random.uniform(LOWER, UPPER, dimension)
            yield name, ManyAffine(weights, instances, optimum)


def run_on_unscaled(unscaled: pd.DataFrame, parameters: PerformanceParameters) -> dict[str, Shard]:
    everywhere = {name: own for name, own in parameters.solvers.items() if not own.only_on}
    names = [name for name in parameters.algorithms if name not in parameters.only_on]
    parameters = parameters.model_copy(update={"solvers": everywhere, "algorithms": names})
    return run_optimizers(unscaled, parameters) if len(unscaled) else {}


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
    advisors = {}
    for dimension, everything in cases.items():
        pool = everything.take(_training_names(everything, dimension, parameters))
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
        advisors[dimension] = Advisor.fit(features.loc[aocc.index], aocc, cells, measurement)
    return advisors


def _training_names(cases: Cases, dimension: int, parameters: AdviceParameters) -> pd.Index:
    """In random order. Where there are too many, mixtures are left out first."""
    pool = cases.definitions[~is_held_out(cases.definitions.index)]
    if len(pool) < FEWEST_PROBLEMS:
        raise InputError(
            f"A selector needs {FEWEST_PROBLEMS} training problems; {dimension}d has {len(pool)}."
        )
    pool = pool.sample(frac=1, random_state=parameters.seed)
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
