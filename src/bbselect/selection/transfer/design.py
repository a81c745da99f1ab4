"""Which suites train the selectors, which test them, and which training sets are drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Ints
from bbselect.fingerprints import fingerprint
from bbselect.problems.suites.registry import origin_of
from bbselect.problems.table import WEIGHTS, is_from_suite
from bbselect.selection.instance_methods import METHODS, Candidates
from bbselect.selection.instance_sets import BBOB
from bbselect.selection.instances import GreedyRule

TOGETHER = "+"  # joins the names of suites that are taken as one
WHOLE = "all"  # in place of a method: the whole of the training suites
TRAINING, RELATED, UNSEEN = "training", "related", "unseen"  # what a test suite is to a selector
MOST_TRAINING_PROBLEMS = 3600  # as in the paper's largest sets; larger suites are sampled


def relation(trained_on: str, suite: str) -> str:
    """Tell whether a suite trained the selector, shares its basic functions, or is unseen."""
    training = trained_on.split(TOGETHER)
    if suite in training:
        return TRAINING
    return RELATED if origin_of(suite) in map(origin_of, training) else UNSEEN


@dataclass(frozen=True)
class TransferDesign:
    """Says what a transfer study trains and tests.

    Attributes:
        trainings: Each is a suite to train on, or several that are joined by `+`.
        test_on: The suites to test on, besides those that train.
        methods: The ways to choose a smaller training set, which are compared with taking all.
        size: The number of problems that each method chooses.
        repetitions: The number of sets that each method draws. They may overlap.
        greedy_rule: How the greedy methods measure the distance to the problems chosen so far.
        seed: Seeds the draws.
    """

    trainings: Sequence[str]
    test_on: Sequence[str]
    methods: Sequence[str] = ()
    size: int = 120
    repetitions: int = 3
    greedy_rule: GreedyRule = "nearest"
    seed: int = 0

    @property
    def suites(self) -> list[str]:
        """All suites that take part. Those that train come first."""
        trained = (suite for training in self.trainings for suite in training.split(TOGETHER))
        return list(dict.fromkeys([*trained, *self.test_on]))

    @property
    def held_out(self) -> list[str]:
        """The suites that no selector has seen, nor any suite that is related to them."""
        everything = TOGETHER.join(self.trainings)
        return [suite for suite in self.test_on if relation(everything, suite) == UNSEEN]

    def pool(self, problems: pd.DataFrame, training: str) -> Ints:
        """Return the positions of the problems that may train, among those of one dimension."""
        pool = np.flatnonzero(problems["suite"].isin(training.split(TOGETHER)))
        if len(pool) > MOST_TRAINING_PROBLEMS:
            pool = np.sort(self._random(training).choice(pool, MOST_TRAINING_PROBLEMS, False))
        return pool

    def smaller_sets(
        self, problems: pd.DataFrame, pool: Ints, candidates: Candidates
    ) -> Iterator[tuple[str, int, Ints]]:
        """Yield the method, the repetition and the members of each set that the pool allows.

        `weights` needs a pool of MA-BBOB problems alone, and `bbob` takes its rescaled instances.
        """
        members = problems.iloc[pool]
        has_weights = not is_from_suite(members).any()
        for method in self.methods:
            if method == BBOB:
                if (is_bbob := (members["kind"] == "bbob").to_numpy()).any():
                    yield method, 1, pool[is_bbob]
            elif len(pool) > self.size and (method != "weights" or has_weights):
                for repetition in range(1, self.repetitions + 1):
                    random = self._random(method, repetition)
                    chosen = METHODS[method].choose(candidates, self.size, random)
                    yield method, repetition, pool[chosen]

    def candidates(
        self,
        problems: pd.DataFrame,
        features: pd.DataFrame,
        aocc: pd.DataFrame,
        pool: Ints,
        is_new: Bools,
    ) -> Candidates:
        """Describe the pool to the methods. Only `matched` sees any features of test problems."""
        training = features.iloc[pool]
        span = (training.max() - training.min()).replace(0, 1)
        points = ((features - training.min()) / span).fillna(0.5).to_numpy()
        is_held_out = problems["suite"].isin(self.held_out).to_numpy()
        wanted = points[is_held_out if is_held_out.any() else is_new]
        weights = problems.reindex(columns=WEIGHTS).to_numpy()[pool]
        return Candidates(points[pool], aocc.to_numpy()[pool], weights, wanted, self.greedy_rule)

    def _random(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(int(fingerprint(self.seed, "transfer", *purpose), 16))
