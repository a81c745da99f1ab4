"""A selector for small samples of one dimension, which knows when not to trust itself."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bbselect.advice.design import shifted
from bbselect.advice.doubts import (
    FALSE_ALARMS,
    LEAST_STRUCTURE,
    least_signal,
    remoteness,
    structure,
)
from bbselect.advice.resolution import ROBUST_OPTIMIZERS
from bbselect.arrays import Floats, Ints
from bbselect.landscape.black_box import black_box_features
from bbselect.selection.gap import achieved
from bbselect.selection.regression import RegressionSelector

_FOLDS = 5
_LEAST_SPREAD = 1e-6  # keeps a ratio finite when the typical error of AOCC is 0


class Verdict(StrEnum):
    SWITCH = "another solver"
    STAY = "the SBS is best"
    WITHIN_NOISE = "gain within noise"
    UNLIKE = "unlike the training problems"
    NO_STRUCTURE = "no structure"
    UNRESOLVED = "small steps not resolved"


@dataclass(frozen=True)
class Judgement:
    """What an advisor concludes. Each table has a row for each function."""

    expected: pd.DataFrame  # AOCC by algorithm
    uncertainty: pd.DataFrame  # the typical error of `expected`
    verdict: pd.Series
    algorithm: pd.Series


@dataclass(frozen=True)
class Advisor:
    selector: RegressionSelector
    most_remote: float
    least_signal: float  # expected gain over the SBS, in units of its typical error
    overall: pd.DataFrame  # `expected_aocc` and `uncertainty` by algorithm, without a sample
    cells: Ints  # (points, d) of the design
    budget: int  # of the runs that it has learned from

    @classmethod
    def fit(
        cls,
        features: pd.DataFrame,
        aocc: pd.DataFrame,
        groups: np.ndarray,
        cells: Ints,
        budget: int,
    ) -> Self:
        """Train on tables with a row for each problem, whose features come from shifted `cells`.

        The limits for abstaining come from cross-validation. It keeps the problems of one label in
        `groups` together, because a user's function is no instance of a training function.
        """
        selector = RegressionSelector.fit(features, aocc, groups=groups)
        folds = pd.factorize(groups)[0] % _FOLDS
        signals, gains, remote = np.zeros((3, len(aocc)))
        for fold in np.unique(folds):
            unseen = folds == fold
            trial = RegressionSelector.fit(features[~unseen], aocc[~unseen], groups=groups[~unseen])
            expected = trial.predict(features[unseen])
            errors = trial.uncertainty(features[unseen], relative_to=selector.sbs)
            signals[unseen] = _signal(expected, errors, selector.sbs)
            gains[unseen] = achieved(aocc[unseen], expected.idxmax(axis=1))
            remote[unseen] = remoteness(trial.distances(features[unseen]))
        gains -= aocc[selector.sbs].to_numpy()
        least = least_signal(signals[signals > 0], gains[signals > 0], groups[signals > 0])
        overall = pd.DataFrame({"expected_aocc": aocc.mean(), "uncertainty": aocc.std()})
        most = float(np.quantile(remote, 1 - FALSE_ALARMS))
        return cls(selector, most, least, overall.loc[selector.algorithms], cells, budget)

    @property
    def dimension(self) -> int:
        return self.cells.shape[1]

    @property
    def sbs(self) -> str:
        return self.selector.sbs

    @property
    def fallback(self) -> str:
        """The robust optimizer that is best on average, or the SBS if none is robust."""
        means = self.overall["expected_aocc"].filter(ROBUST_OPTIMIZERS)
        return self.sbs if self.sbs in means or means.empty else means.sort_index().idxmax()

    def guard(self, judgement: Judgement, is_resolved: ArrayLike) -> Judgement:
        """Replace an optimizer that may stall by a robust one, unless the probe was passed."""
        may_stall = ~judgement.algorithm.isin(ROBUST_OPTIMIZERS)
        may_stall &= self.fallback in ROBUST_OPTIMIZERS
        may_stall &= ~np.asarray(is_resolved)
        return replace(
            judgement,
            verdict=judgement.verdict.mask(may_stall, Verdict.UNRESOLVED.value),
            algorithm=judgement.algorithm.mask(may_stall, self.fallback),
        )

    def judge(self, parts: Iterable[tuple[Floats, Floats]]) -> Judgement:
        """Each part has points (n, d) in the study's box, and the values (m, n) of m functions."""
        readings = [self._read(points, values) for points, values in parts]
        expected, uncertainty, errors, doubts = (
            sum(tables[1:], tables[0]) / len(readings) for tables in zip(*readings, strict=True)
        )
        best = expected.idxmax(axis=1)
        rules = {
            Verdict.NO_STRUCTURE: doubts["structure"] < LEAST_STRUCTURE,
            Verdict.UNLIKE: doubts["remoteness"] > self.most_remote,
            Verdict.STAY: best == self.sbs,
            Verdict.WITHIN_NOISE: _signal(expected, errors, self.sbs) <= self.least_signal,
        }
        verdict = pd.Series(np.select(list(rules.values()), list(rules), Verdict.SWITCH))
        algorithm = best.where(verdict == Verdict.SWITCH, self.sbs)
        return Judgement(expected, uncertainty, verdict, algorithm)

    def _read(self, points: Floats, values: Floats) -> tuple[pd.DataFrame, ...]:
        features = black_box_features(points, values)
        doubts = {
            "structure": structure(points, values),
            "remoteness": remoteness(self.selector.distances(features)),
        }
        return (
            self.selector.predict(features),
            self.selector.uncertainty(features),
            self.selector.uncertainty(features, relative_to=self.sbs),
            pd.DataFrame(doubts),
        )

    def probe(self) -> Floats:
        """Predictions for fixed functions. They move when the features' or selector's code does."""
        points = shifted(self.cells, seed=0)
        bowl = np.square(np.cumsum(points - 1, axis=1)).sum(axis=1)
        ripples = np.sin(3 * points).sum(axis=1)
        values = [bowl**0.7, np.sqrt(bowl) + ripples, ripples]
        return self.selector.predict(black_box_features(points, values)).to_numpy()

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Plain arrays, with no more digits than a prediction needs."""
        selector = {
            name: array.astype(np.float16 if name == "points" else np.float32)
            if array.dtype == np.float64
            else array
            for name, array in self.selector.to_arrays().items()
        }
        return {
            **{f"selector.{name}": array for name, array in selector.items()},
            "most_remote": np.array(self.most_remote),
            "least_signal": np.array(self.least_signal),
            "overall": self.overall.to_numpy(),
            "cells": self.cells,
            "measurement": np.array(json.dumps([self.budget])),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        selector = RegressionSelector.from_arrays(
            {name.removeprefix("selector."): array for name, array in arrays.items()}
        )
        return cls(
            selector,
            float(arrays["most_remote"]),
            float(arrays["least_signal"]),
            pd.DataFrame(arrays["overall"], selector.algorithms, ["expected_aocc", "uncertainty"]),
            arrays["cells"],
            json.loads(arrays["measurement"].item())[0],
        )


def _signal(expected: pd.DataFrame, errors: pd.DataFrame, sbs: str) -> Floats:
    """The favourite's expected gain over the SBS, in units of the typical error of that gain."""
    gain = (expected.max(axis=1) - expected[sbs]).to_numpy()
    return gain / np.maximum(achieved(errors, expected.idxmax(axis=1)), _LEAST_SPREAD)
