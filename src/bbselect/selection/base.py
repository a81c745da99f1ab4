"""What every selector can do: choose, rank its features, and explain a choice."""

from abc import ABC, abstractmethod

import pandas as pd

from bbselect.errors import InputError
from bbselect.selection.explanation import Explanation, Scorer, explain_lead, shuffle_features


class Selector(ABC):
    """A trained selector. Each table has a row per problem, and `features` a column per feature."""

    @property
    @abstractmethod
    def score_name(self) -> str:
        """What its scores are, in words that can follow "the"."""

    @abstractmethod
    def scorer(self) -> Scorer:
        """Return a function that scores each optimizer on each problem. The highest is chosen."""

    def select(self, features: pd.DataFrame) -> pd.Series:
        """Name the optimizer to use on each problem.

        Args:
            features: Has a row per problem, and the columns that the selector was trained on.
        """
        return self.scorer()(features).idxmax(axis=1)

    def importances(self, features: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
        """Measure how much the selector relies on each feature, by shuffling it among the problems.

        Args:
            features: The problems to measure on. At most 300 of them are used.
            seed: Seeds the choice of those problems, and the shuffles.

        Returns:
            A row per feature, the most important first. `importance` is the feature's share of
            all changes to the differences between the optimizers' scores. `choices_changed` is
            the share of the problems on which another optimizer then scores highest.
        """
        return shuffle_features(self.scorer(), features, seed)

    def explain(self, problem: pd.Series, others: pd.DataFrame, seed: int = 0) -> Explanation:
        """Say which features put the chosen optimizer ahead of the runner-up on one problem.

        Args:
            problem: The problem's features.
            others: The features of the problems to contrast it with, such as the training set.
            seed: Seeds the estimate of the contributions.
        """
        if len(absent := others.columns.difference(problem.index)):
            raise InputError(f"The problem lacks the feature {absent[0]}, which the others have.")
        row = problem[others.columns].astype(float)
        chosen = self.select(row.to_frame().T).item()
        return explain_lead(self.scorer(), self.score_name, chosen, row, others, seed)
