"""The problems of one dimension, split into those to train on and those to score on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Floats, Ints
from bbselect.errors import InputError
from bbselect.selection.instances import greedy
from bbselect.selection.portfolios.tables import FEW_OPTIMIZERS
from bbselect.selection.scoring import single_best
from bbselect.selection.splits import bbob_function, fold_of, fold_weights, group_of

FEWEST_PROBLEMS = 8  # a bootstrap over fewer says nothing
ALL, DOMINATED = "all", "dominated"
DISTRIBUTIONS = {
    ALL: "all test problems",
    "diverse": "the most diverse tenth",
    "pairs": "mixtures of two functions",
    "bbob": "BBOB functions",
}

_DIVERSE_SHARE = 0.1


@dataclass(frozen=True)
class Split:
    """The data of one dimension. `pool` and `test` are positions among the rows of each table."""

    dimension: int
    definitions: pd.DataFrame
    ela: pd.DataFrame  # pruned and scaled as in the paper
    results: pd.DataFrame  # its columns are pairs of a measure and an optimizer
    portfolios: Mapping[int, list[str]]  # keyed by size, and that of `modeling` comes first
    pool: Ints
    test: Ints

    @property
    def names(self) -> pd.Index:
        return self.definitions.index

    def measure(self, solvers: int, name: str = "aocc") -> pd.DataFrame:
        """Return one measure of the portfolio of that size, with a column per optimizer."""
        return self.results[name][self.portfolios[solvers]]

    def test_results(self, solvers: int, name: str = "aocc") -> pd.DataFrame:
        return self.measure(solvers, name).iloc[self.test]

    def sbs(self, solvers: int) -> str:
        """Name the SBS of the whole pool. That of a small set would flatter every selector."""
        aocc = self.measure(solvers)
        return aocc.columns[single_best(aocc.to_numpy()[self.pool])]

    @cached_property
    def fold_weights(self) -> Floats:
        return fold_weights(self.definitions)

    @cached_property
    def test_groups(self) -> np.ndarray:
        """The labels by which the test problems are resampled."""
        return group_of(self.definitions.reset_index())[self.test]

    def members(self, distribution: str, among: Ints) -> Bools:
        """Mark which of these problems belong to a test distribution."""
        rows = self.definitions.iloc[among]
        if distribution == "diverse":
            size, random = int(np.ceil(_DIVERSE_SHARE * len(rows))), np.random.default_rng(0)
            chosen = greedy(self.ela.to_numpy()[among], size, random, "nearest")
            return np.isin(np.arange(len(rows)), chosen)
        rules = {
            ALL: np.ones(len(rows)),
            "pairs": rows["components"] == 2,
            "bbob": bbob_function(rows) > 0,
            DOMINATED: self.fold_weights[among].max(axis=1) > 0.5,
        }
        return np.asarray(rules[distribution], bool)


def training_pool(problems: pd.DataFrame, score_on: str) -> pd.DataFrame:
    """Return the problems that may train a selector, or decide anything about it."""
    return problems[fold_of(problems) > _scored_fold(score_on)]


def _scored_fold(score_on: str) -> int:
    return int(score_on == "validation")


def split_problems(
    problems: pd.DataFrame,
    ela: pd.DataFrame,
    performance: pd.DataFrame,
    portfolio: list[str],
    score_on: str,
) -> Iterator[Split]:
    """Split each dimension. To score on `validation`, the test problems are left out."""
    for dimension, rows in problems.groupby("dimension"):
        definitions = rows.set_index("problem").sort_index()
        measured = performance[performance["dimension"] == dimension]
        results = measured.set_index(["problem", "algorithm"]).select_dtypes("number").unstack()
        results = results.reindex(definitions.index)
        complete = list(results["aocc"].dropna(axis=1))
        if not set(portfolio) <= set(complete):
            raise InputError(
                "The selector study needs each optimizer of modeling.portfolio on every problem."
            )
        folds, scored = fold_of(definitions.reset_index()), _scored_fold(score_on)
        pool, test = np.flatnonzero(folds > scored), np.flatnonzero(folds == scored)
        if min(len(pool), len(test)) < FEWEST_PROBLEMS:
            raise InputError(f"{len(folds)} problems in {dimension}d are too few to split.")
        portfolios = {len(portfolio): portfolio}
        if len(complete) <= FEW_OPTIMIZERS:  # each optimizer costs the selectors a model
            portfolios[len(complete)] = complete
        points = of_dimension(ela, dimension, definitions.index)
        yield Split(int(dimension), definitions, points, results, portfolios, pool, test)


def of_dimension(table: pd.DataFrame, dimension: int, names: pd.Index) -> pd.DataFrame:
    rows = table[table["dimension"] == dimension]
    return rows.drop(columns="dimension").set_index("problem").loc[names]
