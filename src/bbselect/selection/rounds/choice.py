"""Decide, from the results so far, which optimizers the next round runs on which problems."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Floats
from bbselect.selection.regression import NOISE
from bbselect.selection.rounds.joint_model import JointModel

ROUNDS = "rounds"  # names the training set among the instance sets

_MOST_CANDIDATES = 3000  # a round looks at this many problems, drawn at random
_SHORTLIST = 1500  # and chooses among this many of them, whose best optimizer is least clear
_DRAWS = 200  # of each candidate's possible results


@dataclass(frozen=True)
class RoundDesign:
    """Spends a budget of results in equal rounds. A result is one optimizer's runs on one problem.

    The first round runs every optimizer on random problems. Each later one takes the problems that
    teach most about those where a wrong choice is likely and costly. On each it runs only the
    favourite, and the optimizers that stand a good chance to beat it.

    Attributes:
        budget: The rounds take at most as many results as all optimizers on this many problems.
        count: The number of rounds.
        seed: Seeds the random choices.
        least_promise: An optimizer runs if its expected gain over the favourite is at least this
            share of the best challenger's.
    """

    budget: int
    count: int = 6
    seed: int = 0
    least_promise: float = 0.5

    def choose(self, number: int, features: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
        """Mark the results that the round of this number, counted from 1, should add.

        Both tables have a row for each candidate problem. `results` has a column per optimizer,
        with NaN where it has not run, and the answer has the same shape.
        """
        random = np.random.default_rng([self.seed, number])
        is_known, wanted = results.notna().to_numpy(), np.zeros(results.shape, bool)
        is_used = is_known.any(axis=1)
        unused = random.permutation(np.flatnonzero(~is_used))
        problems_due = self.budget * number // self.count
        if number == 1:
            wanted[unused[:problems_due]] = True
        elif len(candidates := unused[:_MOST_CANDIDATES]):
            model = JointModel.fit(features[is_used], results[is_used], self.seed)
            left = problems_due * results.shape[1] - is_known.sum()
            for row, optimizers in self._by_worth(model, features.iloc[candidates], random):
                if (left := left - optimizers.sum()) < 0:
                    break
                wanted[candidates[row]] = optimizers
        return pd.DataFrame(wanted, results.index, results.columns)

    def _by_worth(
        self, model: JointModel, features: pd.DataFrame, random: np.random.Generator
    ) -> Iterator[tuple[int, Bools]]:
        """Yield the candidates' positions, the most useful first, with the optimizers to run."""
        places = model.locate(features)
        uncertainty = model.uncertainty(places)
        variances = np.diag(uncertainty) + NOISE
        errors = random.multivariate_normal(
            np.zeros_like(model.means), model.covariance, _DRAWS, method="cholesky"
        )
        regrets, contenders = np.zeros(len(places)), []
        for row, logits in enumerate(model.logits(places)):
            scores = model.scores(logits + np.sqrt(variances[row]) * errors)
            favourite = scores.mean(axis=0).argmax()
            gains = np.maximum(scores - scores[:, [favourite]], 0)
            regrets[row], promise = gains.max(axis=1).mean(), gains.mean(axis=0)
            promise[favourite] = promise.max()
            contenders.append(promise >= self.least_promise * promise.max())
        stakes = np.square(regrets) / variances
        shortlist = np.argsort(-stakes, kind="stable")[:_SHORTLIST]
        for place in most_informative(uncertainty[np.ix_(shortlist, shortlist)], stakes[shortlist]):
            yield shortlist[place], contenders[shortlist[place]]


def most_informative(covariance: Floats, stakes: Floats) -> Iterator[int]:
    """Yield, one after another, the problem whose results most reduce the variance at all problems.

    The variance at each problem is weighted by its stake. A choice lowers the covariance as its
    results will, so the next one goes elsewhere.
    """
    variances, totals = np.diag(covariance) + NOISE, np.square(covariance) @ stakes
    # What is left of the covariance is `covariance - learnt.T @ learnt`, which is never formed.
    learnt, is_taken = np.empty((0, len(stakes))), np.zeros(len(stakes), bool)
    for _ in range(len(stakes)):
        best = int(np.where(is_taken, -np.inf, totals / variances).argmax())
        yield best
        lesson = (covariance[best] - learnt[:, best] @ learnt) / np.sqrt(variances[best])
        weighted = stakes * lesson
        overlap = covariance @ weighted - (learnt @ weighted) @ learnt
        totals += lesson * (lesson * (weighted @ lesson) - 2 * overlap)
        variances -= np.square(lesson)
        learnt, is_taken[best] = np.vstack([learnt, lesson]), True
