"""The paper's selector: a default XGBoost classifier that predicts the best optimizer."""

from dataclasses import dataclass
from typing import Literal, Self

import pandas as pd

from bbselect.selection.base import Selector
from bbselect.selection.explanation import Scorer

TieRule = Literal["better_mean", "first"]


@dataclass(frozen=True)
class ClassifierSelector(Selector):
    features: list[str]
    algorithms: list[str]  # those that won on some training problem
    model: bytes  # in XGBoost's own format; empty if one optimizer always won

    score_name = "chance to be best"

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

    def scorer(self) -> Scorer:
        from xgboost import XGBClassifier

        classifier = XGBClassifier()
        if self.model:
            classifier.load_model(bytearray(self.model))

        def score(features: pd.DataFrame) -> pd.DataFrame:
            points = features[self.features].to_numpy()
            chances = classifier.predict_proba(points) if self.model else 1.0
            return pd.DataFrame(chances, features.index, self.algorithms)

        return score
