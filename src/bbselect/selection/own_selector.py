"""A selector that the user wrote, named as `module:Class`."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import isclass, signature
from typing import Any, Self

import numpy as np
import pandas as pd

from bbselect.errors import InputError, listing
from bbselect.jit.global_generators import seeded_generators
from bbselect.running.own_code import imported, naming_the_users_errors
from bbselect.selection.base import Selector
from bbselect.selection.explanation import Scorer


@dataclass(frozen=True)
class OwnSelector(Selector):
    """Keeps the training data, and fits a new object of the user's class whenever it is asked.

    The class has `fit(features, performance)`, and one or both of `select(features)`, which names
    an optimizer for each row, and `predict(features)`, which scores every optimizer on each row.
    """

    name: str  # `module:Class`
    settings: dict[str, Any]
    seed: int
    features: pd.DataFrame
    performance: pd.DataFrame

    @property
    def algorithms(self) -> list[str]:
        return list(self.performance)

    @property
    def score_name(self) -> str:
        has_scores = hasattr(own_class(self.name), "predict")
        return "predicted score" if has_scores else "choice, counted as 1 or 0,"

    def select(self, features: pd.DataFrame) -> pd.Series:
        if not hasattr(own_class(self.name), "select"):
            return super().select(features)
        return self._choices(self._fitted(), features)

    def scorer(self) -> Scorer:
        model = self._fitted()

        def score(features: pd.DataFrame) -> pd.DataFrame:
            if hasattr(model, "predict"):
                return self._predictions(model, features)
            choices = self._choices(model, features)
            return pd.DataFrame({name: choices == name for name in self.algorithms}, dtype=float)

        return score

    def _fitted(self) -> Any:
        with self._running():
            model = new_own_selector(self.name, self.settings, self.seed)
            model.fit(self.features.copy(), self.performance.copy())
        return model

    def _choices(self, model: Any, features: pd.DataFrame) -> pd.Series:
        with self._running():
            names = np.asarray(_in_order(model.select(self._asked(features)), features), object)
            if names.shape != (len(features),):
                raise InputError(
                    f"`select` must return one name for each of the {len(features)} problems, and "
                    f"returned the shape {names.shape}."
                )
            if strangers := set(names) - set(self.algorithms):
                raise InputError(
                    f"`select` chose {strangers.pop()!r}, which is not one of "
                    f"{listing(self.algorithms)}."
                )
        return pd.Series(names, features.index, dtype=str)

    def _predictions(self, model: Any, features: pd.DataFrame) -> pd.DataFrame:
        with self._running():
            scores = _in_order(model.predict(self._asked(features)), features)
            if isinstance(scores, pd.DataFrame):
                scores = scores.reindex(columns=self.algorithms)
            scores, shape = np.asarray(scores), (len(features), len(self.algorithms))
            is_table = scores.shape == shape and scores.dtype.kind in "biuf"
            if not (is_table and np.isfinite(scores).all()):
                raise InputError(
                    f"`predict` must return a finite score for each of the {shape[0]} problems and "
                    f"each of {listing(self.algorithms)}. A method that returns names is `select`."
                )
        return pd.DataFrame(scores, features.index, self.algorithms, dtype=float)

    def _asked(self, features: pd.DataFrame) -> pd.DataFrame:
        if len(absent := self.features.columns.difference(features.columns)):
            raise InputError(f"it was trained on features not given: {listing(absent)}.")
        asked = _finite(features[self.features.columns])
        return asked.fillna(self.features.median()).reset_index(drop=True)

    @contextmanager
    def _running(self) -> Iterator[None]:
        """Seed the global generators, so that every fit gives the same selector."""
        with naming_the_users_errors(f"The selector {self.name}"), seeded_generators(self.seed):
            yield

    @classmethod
    def fit(
        cls,
        features: pd.DataFrame,
        performance: pd.DataFrame,
        name: str,
        settings: Mapping[str, Any] | None = None,
        seed: int = 0,
    ) -> Self:
        """Keep the tables, with their rows numbered from 0 as they will be after storage.

        The user's class sees finite features only. A gap takes the median of the training set, and
        a feature that has no value there is dropped.
        """
        known = _finite(features).dropna(axis=1, how="all")
        tables = (
            pd.DataFrame(table.to_numpy(float), columns=list(table))
            for table in (known.fillna(known.median()), performance)
        )
        return cls(name, dict(settings or {}), seed, *tables)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return plain arrays, which `np.savez` can store without pickle."""
        return {
            "recipe": np.array(json.dumps([self.name, self.settings, self.seed])),
            "features": np.array(self.features.columns, str),
            "values": self.features.to_numpy(),
            "algorithms": np.array(self.algorithms),
            "aocc": self.performance.to_numpy(),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        name, settings, seed = json.loads(arrays["recipe"].item())
        features = pd.DataFrame(arrays["values"], columns=arrays["features"].tolist())
        performance = pd.DataFrame(arrays["aocc"], columns=arrays["algorithms"].tolist())
        return cls(name, settings, seed, features, performance)


def own_class(reference: str) -> type:
    """Return the class that `module:Class` names, if it can be a selector or an estimator."""
    with naming_the_users_errors(f"The selector {reference}"):
        found = imported(reference)
    can_choose = hasattr(found, "select") or hasattr(found, "predict")
    if not (isclass(found) and hasattr(found, "fit") and can_choose):
        raise InputError(
            f"The selector {reference} must be a class with the method `fit`, and with `select` "
            "or `predict`."
        )
    return found


def new_own_selector(reference: str, settings: Mapping[str, Any], seed: int) -> Any:
    """Build the user's selector. It gets the seed if it has an argument of that name."""
    kind = own_class(reference)
    return kind(**({"seed": seed} if "seed" in signature(kind).parameters else {}) | dict(settings))


def _finite(features: pd.DataFrame) -> pd.DataFrame:
    return features.replace([np.inf, -np.inf], np.nan)


def _in_order(answer: Any, features: pd.DataFrame) -> Any:
    """Sort a table or series whose rows keep their numbers, in case the selector reordered them."""
    is_labelled = isinstance(answer, pd.Series | pd.DataFrame)
    if is_labelled and answer.index.sort_values().equals(pd.RangeIndex(len(features))):
        return answer.sort_index()
    return answer
