"""Selectors made of scikit-learn estimators, which keep their training data instead of a pickle."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from bbselect.arrays import Floats
from bbselect.errors import InputError, unknown
from bbselect.failures import describe_error
from bbselect.jit.global_generators import seeded_generators
from bbselect.running.own_code import is_reference
from bbselect.selection.base import Selector
from bbselect.selection.explanation import Scorer
from bbselect.selection.own_selector import own_class
from bbselect.selection.scaling import Scaling

PAIRWISE = "pairwise"

_PAIRWISE_ESTIMATOR = "LogisticRegression"
_PAIRWISE_SETTINGS = {"max_iter": 1000}
# Problems that weigh a tenth make the penalty ten times as strong. The argument that does the same
# is `C` before scikit-learn 1.10 and `alpha` from then on; either in `settings` replaces this.
_PAIRWISE_WEIGHT = 0.1

_Merits = Callable[[Floats], Floats]  # from (problems, features) to (problems, algorithms)


@dataclass(frozen=True)
class EstimatorSelector(Selector):
    """A selector that wraps an estimator with scikit-learn's interface.

    A regressor learns each optimizer's advantage, and a classifier learns the best optimizer.
    `pairwise` trains a classifier for each pair, and weighs a problem by how much the two differ on
    it. `select` fits the estimator again on every call, so ask for many problems at once.
    """

    name: str  # of an estimator, or `pairwise`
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

    @property
    def score_name(self) -> str:
        return self._method()[0]

    def scorer(self) -> Scorer:
        with self._learning():
            merits = self._method()[1](new_estimator(self.name, self.settings, self.seed))

        def score(features: pd.DataFrame) -> pd.DataFrame:
            points = self.scaling(features)
            with self._learning():
                return pd.DataFrame(merits(points), features.index, self.algorithms)

        return score

    def _method(self) -> tuple[str, Callable[[Any], _Merits]]:
        """Return the name of the scores, and the method that fits an estimator to give them."""
        from sklearn.base import is_classifier

        if self.name == PAIRWISE:
            return "chance against the strongest rival", self._votes
        if is_classifier(new_estimator(self.name, self.settings, self.seed)):
            return "chance to be best", self._winners
        return "predicted performance", self._advantages

    @contextmanager
    def _learning(self) -> Iterator[None]:
        try:
            with seeded_generators(self.seed):  # for a user's estimator without a `random_state`
                yield
        except Exception as error:
            cause = describe_error(error) if is_reference(self.name) else error
            raise InputError(
                f"{self.name} cannot learn from {len(self.points)} problems: {cause}"
            ) from error

    def _advantages(self, estimator: Any) -> _Merits:
        from sklearn.multioutput import MultiOutputRegressor
        from sklearn.utils import get_tags

        if not get_tags(estimator).target_tags.multi_output:
            estimator = MultiOutputRegressor(estimator)
        advantages = self.aocc - self.aocc.mean(axis=1, keepdims=True)
        return estimator.fit(self.points, advantages).predict

    def _winners(self, estimator: Any) -> _Merits:
        # XGBoost wants the classes numbered without gaps.
        winners, labels = np.unique(self.aocc.argmax(axis=1), return_inverse=True)
        columns = np.eye(len(self.algorithms))[winners]
        if len(winners) == 1:
            return lambda points: columns.repeat(len(points), axis=0)
        estimator.fit(self.points, labels)
        if hasattr(estimator, "predict_proba"):
            return lambda points: estimator.predict_proba(points) @ columns
        return lambda points: columns[estimator.predict(points)]

    def _votes(self, estimator: Any) -> _Merits:
        """Score each optimizer by its chance to beat the rival that it does worst against."""
        from sklearn.base import clone

        count = len(self.algorithms)
        weight = 1.0 if self.settings.keys() & {"C", "alpha"} else _PAIRWISE_WEIGHT
        models = dict.fromkeys(combinations(range(count), 2))
        for first, second in models:
            lead = self.aocc[:, first] - self.aocc[:, second]
            if lead.min() < 0:  # the first has the better mean, so it cannot always lose
                weights = weight * np.abs(lead) / np.abs(lead).mean()
                models[first, second] = clone(estimator).fit(self.points, lead >= 0, weights)

        def merits(points: Floats) -> Floats:
            worst = np.ones((count, len(points)))
            for (first, second), model in models.items():
                wins = 1.0 if model is None else model.predict_proba(points)[:, 1]
                worst[first] = np.minimum(worst[first], wins)
                worst[second] = np.minimum(worst[second], 1 - wins)
            return worst.T

        return merits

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


def is_estimator(kind: type) -> bool:
    """Tell whether a class is a classifier or regressor like scikit-learn's, and not a selector."""
    from sklearn.base import ClassifierMixin, RegressorMixin

    return issubclass(kind, ClassifierMixin | RegressorMixin) and not hasattr(kind, "select")


def new_estimator(name: str, settings: Mapping[str, Any], seed: int) -> Any:
    """Build an estimator of scikit-learn or XGBoost by its name, or any other as `module:Class`."""
    if name == PAIRWISE:
        name, settings = _PAIRWISE_ESTIMATOR, {**_PAIRWISE_SETTINGS, **settings}
    kind = own_class(name) if is_reference(name) else _known_estimators().get(name)
    if kind is None:
        error = unknown(
            "selector", name, ["classifier", "regression", PAIRWISE, *_known_estimators()]
        )
        raise InputError(f"{error} Name a class of your own as module:Class.")
    try:
        estimator = kind(**settings)
        if hasattr(estimator, "_parameter_constraints"):
            estimator._validate_params()  # what `fit` would do, long after the runs have started
    except TypeError as error:
        raise InputError(f"The settings do not suit {name}: {error}") from error
    if "random_state" in estimator.get_params() and "random_state" not in settings:
        estimator.set_params(random_state=seed)
    return estimator


def check_estimator(name: str, settings: Mapping[str, Any], seed: int) -> None:
    """Refuse settings that an estimator does not have, or cannot be fitted with."""
    from xgboost import XGBModel

    estimator = new_estimator(name, settings, seed)
    if not isinstance(estimator, XGBModel):
        return
    # XGBoost takes any name, and looks at the values only when it is fitted.
    for setting in settings.keys() - (known := type(estimator)().get_params()):
        raise unknown(f"setting of {name}", setting, known)
    try:
        estimator.fit(np.eye(2), [0, 1])
    except (TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"The settings do not suit {name}: {cause}") from error


@cache
def _known_estimators() -> dict[str, type]:
    import xgboost
    from sklearn.utils import all_estimators

    boosters = ("XGBClassifier", "XGBRegressor", "XGBRFClassifier", "XGBRFRegressor")
    known = dict(all_estimators(["classifier", "regressor"]))
    return known | {name: getattr(xgboost, name) for name in boosters}
