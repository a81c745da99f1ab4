"""Train an arm's selector on the pool, and let it choose for the test problems."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from bbselect.arrays import Ints
from bbselect.fingerprints import fingerprint
from bbselect.problems.table import WEIGHTS
from bbselect.selection.feature_sources import Source
from bbselect.selection.instance_methods import METHODS, Candidates
from bbselect.selection.peers import PEERS, peer_choices
from bbselect.selection.selectors import CLASSIFIER, fit_selector
from bbselect.selection.splits import FOLDS
from bbselect.selection.study.plan import (
    ARM,
    DISJOINT,
    NEWCOMER,
    SEEN_COMPONENTS,
    UNSEEN_COMPONENTS,
    Arm,
)
from bbselect.selection.study.split import Split

MATCHED_SAMPLE = 50  # this many problems stand for a user's own
ESTABLISHED_PROBLEMS = 1000  # the other optimizers have run on this many when a new one joins


class TooFewProblemsError(Exception):
    """The pool cannot supply an arm's training set."""


class Trainer:
    """Trains the selectors of one dimension."""

    def __init__(self, split: Split, features: Mapping[Source, pd.DataFrame], seed: int) -> None:
        self._split, self._features, self._seed = split, features, seed

    def tabulate(self, arms: Iterable[tuple[Arm, int]]) -> pd.DataFrame:
        """Train each arm that many times, and return a row for each choice on a test problem.

        An arm is left out if the pool cannot supply its training set.
        """
        split = self._split
        labels, choices = [], []
        for arm, repetitions in arms:
            with suppress(TooFewProblemsError):
                for repetition in range(1, repetitions + 1):
                    choices.append(self.choices(arm, repetition))
                    labels.append((split.dimension, *arm, repetition))
        table = pd.DataFrame(labels, columns=["dimension", *ARM, "repetition"])
        return table.loc[table.index.repeat(len(split.test))].assign(
            problem=np.tile(split.names[split.test], len(labels)), algorithm=np.concatenate(choices)
        )

    def choices(self, arm: Arm, repetition: int) -> np.ndarray:
        """Train an arm's selector once, and return its choice for each test problem."""
        split = self._split
        labels = (self._seed, split.dimension, arm.size, repetition)
        random = np.random.default_rng(int(fingerprint(*labels), 16))
        aocc = split.measure(arm.solvers)
        if arm.method in (UNSEEN_COMPONENTS, SEEN_COMPONENTS):
            return self._across_components(arm, aocc, random)
        if arm.method == DISJOINT:
            rows = _draw(split.pool, arm.size * arm.solvers, random)
            has_run = np.arange(len(rows))[:, None] % arm.solvers == np.arange(arm.solvers)
            return self._choose(arm, aocc.iloc[rows].where(has_run), split.test)
        if arm.method == NEWCOMER:
            size = max(arm.size, min(ESTABLISHED_PROBLEMS, len(split.pool)))
            known = aocc.iloc[_draw(split.pool, size, random)].copy()
            established = next(iter(split.portfolios.values()))
            known.loc[known.index[arm.size :], known.columns.difference(established)] = np.nan
            return self._choose(arm, known, split.test)
        return self._choose(arm, aocc.iloc[self._training_set(arm, aocc, random)], split.test)

    def _training_set(self, arm: Arm, aocc: pd.DataFrame, random: np.random.Generator) -> Ints:
        split = self._split
        pool, points, wanted = split.pool, split.ela.to_numpy(), None
        if arm.matched_to:
            alike = pool[split.members(arm.matched_to, pool)]
            sample = _draw(alike, max(1, min(MATCHED_SAMPLE, len(alike))), random)
            pool, wanted = np.setdiff1d(pool, sample), points[sample]
        if arm.size > len(pool):
            raise TooFewProblemsError
        everything = Candidates(
            points, aocc.to_numpy(), split.definitions[WEIGHTS].to_numpy(), wanted
        )
        return pool[METHODS[arm.method].choose(everything.take(pool), arm.size, random)]

    def _across_components(
        self, arm: Arm, aocc: pd.DataFrame, random: np.random.Generator
    ) -> np.ndarray:
        """Train a selector for each fold of functions, on problems that have none of them.

        It is asked about the problems that this fold dominates or, as a control, the next fold.
        """
        split = self._split
        dominant = split.fold_weights[split.test].argmax(axis=1)
        chosen = np.empty(len(split.test), object)
        for fold in range(FOLDS):
            rows = _draw(split.pool[split.fold_weights[split.pool, fold] == 0], arm.size, random)
            is_asked = dominant == (fold + (arm.method == SEEN_COMPONENTS)) % FOLDS
            chosen[is_asked] = self._choose(arm, aocc.iloc[rows], split.test[is_asked])
        return chosen

    def _choose(self, arm: Arm, aocc: pd.DataFrame, asked: Ints) -> np.ndarray:
        takes_papers = arm.features == "ela" and arm.selector in (CLASSIFIER, *PEERS)
        features = self._split.ela if takes_papers else self._features[arm.features]
        known, unknown = features.loc[aocc.index], features.iloc[asked]
        if arm.selector in PEERS:
            return peer_choices(arm.selector, known, aocc, unknown, self._seed).to_numpy()
        return fit_selector(arm.selector, known, aocc, seed=self._seed).select(unknown).to_numpy()


def _draw(pool: Ints, size: int, random: np.random.Generator) -> Ints:
    if size > len(pool):
        raise TooFewProblemsError
    return random.choice(pool, size, replace=False)
