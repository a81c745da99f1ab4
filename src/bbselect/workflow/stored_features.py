"""Compute the features of new problems as a stored study did for its own."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, get_args

import numpy as np
import pandas as pd

from bbselect.errors import InputError
from bbselect.landscape.ela.averaged import mean_feature_table
from bbselect.landscape.invariant.pooled import pooled_feature_table
from bbselect.landscape.own_features import own_feature_table
from bbselect.landscape.sampling import sobol_points
from bbselect.problems.protocol import ProblemLike
from bbselect.problems.table import KEY
from bbselect.running.own_code import OwnCode, is_reference
from bbselect.selection.feature_sources import (
    Source,
    black_box_samples,
    feature_table,
    own_columns,
    with_own_features,
)
from bbselect.selection.scaling import is_constant
from bbselect.selection.selectors import CLASSIFIER
from bbselect.workflow.stored_study import StoredStudy


class _ImportedHere(OwnCode):
    """The new problems may not be picklable, so the user's features run in the user's process."""

    def load(self, settings: Iterable[object] = ()) -> Callable[..., Any]:
        return self.import_here()


class StudyFeatures:
    """The features that a study's selectors learn from, with the settings that made them."""

    def __init__(self, study: StoredStudy) -> None:
        modeling = study.parameters("modeling")
        self._study, self._sampling = study, study.parameters("features")
        if not self._sampling:
            raise InputError(
                f"The features in {study.folder} were imported, so those of new problems cannot "
                "be computed."
            )
        names = modeling["features"].split()
        self._source = next((name for name in get_args(Source) if name in names), None)
        self._own = [_ImportedHere(name) for name in filter(is_reference, names)]
        self._is_scaled = modeling["selector"] == CLASSIFIER
        for name in filter(is_reference, [*names, modeling["selector"]]):
            if OwnCode(name).version != modeling[f"the code of {name}"]["fingerprint"]:
                raise InputError(f"{name} has changed since the selectors were trained.")
        if is_reference(modeling["selector"]):
            OwnCode(modeling["selector"]).import_here()  # in place of a version imported earlier
        for change in study.changes():
            raise InputError(f"{change} has changed since the selectors were trained.")

    def of(
        self, members: pd.DataFrame, problems: Mapping[str, ProblemLike]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the stored features of the training problems, and those of the new problems.

        A new problem that lacks a feature which the training problems all have takes their median.
        """
        dimension = members["dimension"].iloc[0]
        for name, problem in problems.items():
            self._check_has_values(name, problem)
        ela, new_ela = members, pd.DataFrame({"dimension": dimension, "problem": list(problems)})
        black_box = new_black_box = None
        if self._source in ("ela", "both"):
            ela, new_ela = self._ela(problems)
        if self._source not in ("ela", None):
            black_box = self._study.table("selector_feature_shards")
            new_black_box = pooled_feature_table(
                problems, black_box_samples(self._sampling, self._source)
            )
        known, new = self._joined(ela, black_box), self._joined(new_ela, new_black_box)
        if self._own:
            known = with_own_features(known, self._study.table("own_feature_shards"))
            new_own = pd.concat(self._own_features(problems, code) for code in self._own)
            new = new.join(own_columns(new_own), on=KEY)
        seen = members.merge(known).set_index(KEY)
        medians = seen.loc[:, np.isfinite(seen).all()].median()
        return seen, new.set_index(KEY).reindex(columns=seen.columns).fillna(medians)

    def _check_has_values(self, name: str, problem: ProblemLike) -> None:
        """Refuse a problem whose first sample has no value. Mostly the first point settles it."""
        (sample,) = black_box_samples(self._sampling, self._source or "ela").values()
        count = sample["points_factor"] * problem.dimension
        points = problem.box.from_standard(sobol_points(problem.dimension, count, sample["seed"]))
        if not any(np.isfinite(problem(point)) for point in points):
            raise InputError(
                f"Problem {name}, {problem!r}, gave NaN or an infinity at all {count:,} points of "
                "its sample, so there is nothing to choose by. Check the function and its box."
            )

    def _ela(self, problems: Mapping[str, ProblemLike]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The paper's classifier takes the kept features, scaled by the study's problems."""
        new = mean_feature_table(problems, **self._sampling).replace([np.inf, -np.inf], np.nan)
        stored = self._study.table("features")
        if not self._is_scaled:
            return stored, new
        selected = self._study.table("selected_features")
        names = selected.columns.drop(KEY)
        known = stored.loc[stored["dimension"] == new["dimension"].iloc[0], names]
        span = (known.max() - known.min()).mask(is_constant(known), np.inf)
        return selected, new[KEY].join((new[names] - known.min()) / span)

    def _own_features(self, problems: Mapping[str, ProblemLike], code: OwnCode) -> pd.DataFrame:
        sampling = {name: it for name, it in self._sampling.items() if name != "ic_start"}
        try:
            return own_feature_table(problems, code, **sampling)
        except InputError as error:
            raise InputError(f"The features {code.reference} cannot be used. {error}") from error

    def _joined(self, ela: pd.DataFrame, black_box: pd.DataFrame | None) -> pd.DataFrame:
        return feature_table(self._source, ela, black_box) if self._source else ela[KEY]
