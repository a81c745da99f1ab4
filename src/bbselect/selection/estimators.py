"""Selectors made of scikit-learn estimators, which keep their training data instead of a pickle."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError, unknown
from bbselect.selection.scaling import Scaling

PAIRWISE = "pairwise"

_PAIRWISE_ESTIMATOR = "LogisticRegression"
_PAIRWISE_SETTINGS = {"max_iter": 1000}
# Problems that weigh a tenth make the penalty ten times as strong. The argument that does the same
# is `C` before scikit-learn 1.10 and `alpha` from then on; either in `settings` replaces this.
_PAIRWISE_WEIGHT = 0.1


@dataclass(frozen=True)
class EstimatorSelector:
    """A selector that wraps a scikit-learn estimator.

    A regressor learns each optimizer's advantage, and a classifier learns the best optimizer.
    `pairwise` trains a classifier for each pair, and weighs a problem by how much the two differ on
    it. `select` fits the estimator again on every call, so ask for many problems at once.
    """

    name: str  # of a scikit-learn estimator, or `pairwise`
    settings: dict[str, Any]
    seed: int
    scaling: Scaling
    algorithms: list[str]  # the best on the training problems first, so that it wins ties
    points: Floats  # (problems, features)
    aocc: Floats  # (problems, algorithms)

    @classmethod
    def fit(
        cls,
        features: pd.DataFrame,
        aocc: pd.DataFrame,
        name: str = PAIRWISE,
        settings: Mapping[str, Any] | None = None,
        seed: int = 0,
    ) -> Self:
        """Train on tables with a row per problem. `aocc` has a column per optimizer."""
        aocc = aocc[aocc.mean().sort_values(ascending=False, kind="stable").index]
        scaling = Scaling.fit(features)
        data = scaling(features), aocc.to_numpy()
        return cls(name, dict(settings or {}), seed, scaling, list(aocc), *data)

    def select(self, features: pd.DataFrame) -> pd.Series:
        """Name the optimizer to use on each problem."""
        points = self.scaling(features)
        estimator = new_estimator(self.name, self.settings, self.seed)
        if self.name == PAIRWISE:
            merits = self._votes
        elif self.name in _estimators("classifier"):
            merits = self._winners
        else:
            merits = self._advantages
        try:
            best = merits(estimator, points).argmax(axis=1)
        except ValueError as error:
            raise InputError(
                f"{self.name} cannot learn from {len(self.points)} problems: {error}"
            ) from error
        return pd.Series(np.array(self.algorithms)[best], features.index)

    def _advantages(self, estimator: Any, points: Floats) -> Floats:
        from sklearn.multioutput import MultiOutputRegressor
        from sklearn.utils import get_tags

        if not get_tags(estimator).target_tags.multi_output:
            estimator = MultiOutputRegressor(estimator)
        advantages = self.aocc - self.aocc.mean(axis=1, keepdims=True)
        return estimator.fit(self.points, advantages).predict(points)

    def _winners(self, estimator: Any, points: Floats) -> Floats:
        labels = self.aocc.argmax(axis=1)
        if np.ptp(labels):
            winners = estimator.fit(self.points, labels).predict(points)
        else:
            winners = np.full(len(points), labels[0])
        return np.eye(len(self.algorithms))[winners]

    def _votes(self, estimator: Any, points: Floats) -> Floats:
        """Compute each optimizer's chance to beat the rival that it does worst against."""
        count = len(self.algorithms)
        chances = np.ones((len(points), count, count))
        weight = 1.0 if self.settings.keys() & {"C", "alpha"} else _PAIRWISE_WEIGHT
        for first, second in combinations(range(count), 2):
            lead = self.aocc[:, first] - self.aocc[:, second]
            wins = lead.min() >= 0  # the first has the better mean, so it cannot always lose
            if not wins:
                estimator.fit(self.points, lead >= 0, weight * np.abs(lead) / np.abs(lead).mean())
                wins = estimator.predict_proba(points)[:, 1]
            chances[:, first, second], chances[:, second, first] = wins, 1 - wins
        return chances.min(axis=2)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return plain arrays, which `np.savez` can store without pickle."""
        return {
            "recipe": np.array(json.dumps([self.name, self.settings, self.seed])),
            **self.scaling.to_arrays(),
            "algorithms": np.array(self.algorithms),
            "points": self.points,
            "aocc": self.aocc,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        name, settings, seed = json.loads(arrays["recipe"].item())
        data = arrays["algorithms"].tolist(), arrays["points"], arrays["aocc"]
        return cls(name, settings, seed, Scaling.from_arrays(arrays), *data)


def new_estimator(name: str, settings: Mapping[str, Any], seed: int) -> Any:
    """Build an estimator from scikit-learn's own list, so that a name cannot import other code."""
    if name == PAIRWISE:
        name, settings = _PAIRWISE_ESTIMATOR, {**_PAIRWISE_SETTINGS, **settings}
    known = {**_estimators("classifier"), **_estimators("regressor")}
    if name not in known:
        raise unknown("selector", name, ["classifier", "regression", PAIRWISE, *known])
    try:
        estimator = known[name](**settings)
        estimator._validate_params()  # what `fit` would do, long after the runs have started
    except TypeError as error:
        raise InputError(f"The settings do not suit {name}: {error}") from error
    if "random_state" in estimator.get_params() and "random_state" not in settings:
        estimator.set_params(random_state=seed)
    return estimator


@cache
def _estimators(kind: str) -> dict[str, Any]:
    from sklearn.utils import all_estimators

    return dict(all_estimators(kind))
