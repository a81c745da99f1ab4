"""The paper's selector: a default XGBoost classifier that predicts the best optimizer."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

TieRule = Literal["better_mean", "first"]


@dataclass(frozen=True)
class ClassifierSelector:
    features: list[str]
    algorithms: list[str]  # those that won on some training problem
    model: bytes  # in XGBoost's own format; empty if one optimizer always won

    @classmethod
    def fit(
        cls,
        features: pd.DataFrame,
        aocc: pd.DataFrame,
        ties: TieRule = "better_mean",
        seed: int = 0,
    ) -> Self:
        """Train on tables with a row per problem. `aocc` has a column per optimizer."""
        from xgboost import XGBClassifier

        if ties == "better_mean":
            aocc = aocc[aocc.mean().sort_values(ascending=False, kind="stable").index]
        # XGBoost wants the classes numbered without gaps.
        labels, winners = pd.factorize(aocc.idxmax(axis=1), sort=True)
        model = b""
        if len(winners) > 1:
            classifier = XGBClassifier(n_jobs=1, random_state=seed).fit(features.to_numpy(), labels)
            model = bytes(classifier.get_booster().save_raw())
        return cls(list(features.columns), list(winners), model)

    def select(self, features: pd.DataFrame) -> pd.Series:
        """Name the optimizer to use on each problem."""
        from xgboost import XGBClassifier

        labels = np.zeros(len(features), int)
        if self.model:
            classifier = XGBClassifier()
            classifier.load_model(bytearray(self.model))
            labels = classifier.predict(features[self.features].to_numpy())
        return pd.Series(np.array(self.algorithms)[labels], features.index)
