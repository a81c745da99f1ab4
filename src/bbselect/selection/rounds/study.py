"""Apply the rounds to a study's tables, which hold several dimensions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from bbselect.errors import InputError
from bbselect.fingerprints import fingerprint
from bbselect.problems.table import KEY
from bbselect.selection.rounds.choice import ROUNDS, RoundDesign
from bbselect.selection.rounds.joint_model import completed
from bbselect.selection.splits import group_of, is_held_out


def set_aside(problems: pd.DataFrame, count: int, budget: int) -> pd.DataFrame:
    """Return the test problems: this many of each dimension's held-out ones.

    A hash of the names orders them, so asking for more keeps the earlier ones and their runs.
    """
    tables = []
    for dimension, rows in problems.groupby("dimension"):
        held_out = rows[is_held_out(rows)]
        if len(held_out) < count:
            raise InputError(
                f"instance_selection.rounds.test_problems is {count:,}, but only {len(held_out):,} "
                f"of the {len(rows):,} problems in {dimension}d are held out. Lower it, or add "
                "problems."
            )
        tested = held_out.sort_values("problem", key=lambda names: names.map(fingerprint))[:count]
        if (left := len(candidates(rows, tested))) < budget:
            raise InputError(
                f"instance_selection.rounds.budget is {budget:,}, but only {left:,} problems in "
                f"{dimension}d are left beside the test problems. Lower it, or add problems."
            )
        tables.append(tested.sort_index())
    return pd.concat(tables, ignore_index=True)


def candidates(problems: pd.DataFrame, tested: pd.DataFrame) -> pd.DataFrame:
    """Return the problems to train on: all but the instances of a test problem's function."""
    groups = pd.Series(group_of(problems), pd.MultiIndex.from_frame(problems[KEY]))
    is_tested = pd.Series(groups.index.isin(pd.MultiIndex.from_frame(tested[KEY])), groups.index)
    return problems[~is_tested.groupby(["dimension", groups]).transform("any").to_numpy()]


@dataclass(frozen=True)
class StudyRounds:
    """The rounds of all dimensions. `features` has a row for each candidate problem."""

    design: RoundDesign
    features: pd.DataFrame
    portfolio: Sequence[str]

    def wanted(self, number: int, performance: pd.DataFrame | None) -> dict[str, pd.DataFrame]:
        """Return the problems of each optimizer that runs in this round, given the earlier ones."""
        features = self.features.set_index(KEY)
        results = pd.DataFrame() if performance is None else _by_optimizer(performance)
        results = results.reindex(index=features.index, columns=self.portfolio).astype(float)
        chosen = pd.concat(
            self.design.choose(number, points, results.loc[points.index])
            for _, points in features.groupby("dimension")
        )
        keys = chosen.index.to_frame(index=False)
        return {name: keys[marks.to_numpy()] for name, marks in chosen.items() if marks.any()}


def as_instance_sets(performance: pd.DataFrame) -> pd.DataFrame:
    """List the problems on which any optimizer ran, as one instance set in each dimension."""
    rows = performance[KEY].drop_duplicates(ignore_index=True)
    sizes = rows.groupby("dimension")["problem"].transform("size")
    labels = {"method": ROUNDS, "size": sizes, "repetition": 1, "problem": rows["problem"]}
    return rows[["dimension"]].assign(**labels)


def completed_results(performance: pd.DataFrame, features: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Tabulate the results by problem and optimizer, with estimates where there was no run."""

    def tables() -> Iterator[pd.DataFrame]:
        for _, results in _by_optimizer(performance).groupby("dimension"):
            yield completed(features.set_index(KEY).loc[results.index], results, seed)

    return pd.concat(tables()).rename_axis(columns=None).reset_index()


def _by_optimizer(performance: pd.DataFrame) -> pd.DataFrame:
    return performance.pivot(index=KEY, columns="algorithm", values="aocc")
