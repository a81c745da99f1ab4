"""Train the selectors of a transfer study, and record what each chooses for each test problem.

No selector sees a result of the function that tests it, and neither does the search for its
portfolio. The features are pruned and scaled on the training suites alone.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Ints
from bbselect.errors import InputError
from bbselect.problems.table import KEY
from bbselect.selection.base import Selector
from bbselect.selection.remoteness import remoteness
from bbselect.selection.scoring import single_best
from bbselect.selection.splits import FOLDS, group_of
from bbselect.selection.transfer.design import WHOLE, TransferDesign

_NEW = -1  # in place of a fold: the functions that the training suites lack


class Learner(NamedTuple):
    """A kind of selector. `features` makes its inputs from the landscape features that are kept."""

    fit: Callable[[pd.DataFrame, pd.DataFrame], Selector]
    features: Callable[[pd.DataFrame], pd.DataFrame]


class _Trial(NamedTuple):
    method: str
    repetition: int
    training: Ints  # the positions of the problems that train the selector
    is_tested: Bools
    portfolio: list[str]
    sbs: str


@dataclass(frozen=True)
class TransferStudy:
    """The trials of a design.

    Attributes:
        design: Says which suites train and test.
        learners: The kinds of selector, by name.
        kept_features: Takes the landscape features of training problems, and names those to keep.
        searched_portfolio: Takes training problems, and names the optimizers to choose among. If it
            names none, the selectors choose among all.
    """

    design: TransferDesign
    learners: Mapping[str, Learner]
    kept_features: Callable[[pd.DataFrame], list[str]]
    searched_portfolio: Callable[[pd.DataFrame], list[str]]

    def choices(
        self, problems: pd.DataFrame, ela: pd.DataFrame, aocc: pd.DataFrame
    ) -> pd.DataFrame:
        """Return a row for each trained selector and each problem that tests it.

        All three tables have the columns `KEY`, and `aocc` has no gaps.
        """
        results = aocc.set_index(KEY)
        ela = ela.set_index(KEY).select_dtypes("number").replace([np.inf, -np.inf], np.nan)
        problems = problems[problems["suite"].isin(self.design.suites)]
        tables: list[pd.DataFrame] = []
        for _, rows in problems.groupby("dimension"):
            keys = pd.MultiIndex.from_frame(rows[KEY])
            for training in self.design.trainings:
                tables += self._train_on(training, rows, ela.loc[keys], results.loc[keys])
        if not tables:
            raise InputError(
                "No selector can be tested: in each dimension, transfer.train_on has either no "
                "problem, or only one function and no other suite beside it."
            )
        return pd.concat(tables, ignore_index=True)

    def _train_on(
        self, training: str, problems: pd.DataFrame, ela: pd.DataFrame, aocc: pd.DataFrame
    ) -> Iterator[pd.DataFrame]:
        """Run all trials of one dimension with selectors that learn from these suites."""
        if not len(pool := self.design.pool(problems, training)):
            return
        groups, kept = group_of(problems), ela[self.kept_features(ela.iloc[pool])]
        labels = problems[[*KEY, "suite"]].assign(function=groups, trained_on=training)
        trials = list(self._trials(problems, kept, aocc, pool, groups))
        for name, learner in self.learners.items():
            features = learner.features(kept.reset_index()).set_index(KEY).loc[ela.index]
            for method, repetition, members, is_tested, portfolio, sbs in trials:
                seen, tested = features.iloc[members], features[is_tested]
                try:
                    choices = learner.fit(seen, aocc[portfolio].iloc[members]).select(tested)
                except InputError as error:
                    raise InputError(
                        f"In the transfer study, with {len(members):,} training problems from "
                        f"{training} in {problems['dimension'].iloc[0]}d: {error}"
                    ) from error
                yield labels[is_tested].assign(
                    selector=name,
                    method=method,
                    repetition=repetition,
                    choice=choices.to_numpy(),
                    portfolio=[tuple(portfolio)] * len(tested),
                    sbs=sbs,
                    remoteness=remoteness(tested, seen, groups[members]),
                )

    def _trials(
        self,
        problems: pd.DataFrame,
        ela: pd.DataFrame,
        aocc: pd.DataFrame,
        pool: Ints,
        groups: np.ndarray,
    ) -> Iterator[_Trial]:
        """Test the new functions after training on the pool, and the others by cross-validation.

        The smaller sets are held to the portfolio and the SBS of the whole pool, since their own
        would flatter them.
        """
        known = pd.Index(np.unique(groups[pool]))
        is_new = ~pd.Index(groups).isin(known)
        folds = np.where(is_new, _NEW, known.get_indexer(groups) % FOLDS)
        trials = {}
        for fold in np.unique(folds):
            if len(members := pool[folds[pool] != fold]):
                portfolio = self.searched_portfolio(problems.iloc[members]) or list(aocc.columns)
                sbs = portfolio[single_best(aocc[portfolio].to_numpy()[members])]
                trials[fold] = _Trial(WHOLE, 1, members, folds == fold, portfolio, sbs)
        yield from trials.values()
        if (whole := trials.get(_NEW)) and self.design.methods:
            candidates = self.design.candidates(problems, ela, aocc[whole.portfolio], pool, is_new)
            for method, repetition, members in self.design.smaller_sets(problems, pool, candidates):
                yield whole._replace(method=method, repetition=repetition, training=members)
