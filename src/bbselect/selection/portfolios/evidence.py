"""Split the results of one dimension into those to choose from and those to score on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from bbselect.arrays import Bools, Floats

_COLUMNS = ["aocc", "aocc_even_runs", "aocc_odd_runs", "aocc_even_variance"]


@dataclass(frozen=True)
class Evidence:
    """The optimizers that ran on every problem. Each array is (problems, optimizers).

    Attributes:
        problems: The names of the problems.
        names: The optimizers.
        means: The scores that the VBS is taken from: those of all runs. An ERT gets worse with
            fewer runs, so there they are the `scores`, which the VBS is compared with.
        estimates: What the even-numbered runs say about the true scores. All choices use these.
        scores: The scores of the odd-numbered runs, or NaN on a problem that has a single run.
        is_held_out: False if no problem has two runs. All three arrays are then the same.
    """

    problems: pd.Index
    names: pd.Index
    means: Floats
    estimates: Floats
    scores: Floats
    is_held_out: bool

    @classmethod
    def of(cls, performance: pd.DataFrame) -> Self:
        """Take the rows of one dimension from the table `performance`."""
        rows = performance.set_index(["problem", "algorithm"]).reindex(columns=_COLUMNS)
        wide = rows.astype(float).dropna(subset="aocc").unstack()
        names = wide["aocc"].dropna(axis=1).columns
        means, even, odd, variances = (wide[column][names].to_numpy() for column in _COLUMNS)
        has_both = ~np.isnan(odd).any(axis=1)
        if not (has_both.any() and len(names)):
            return cls(wide.index, names, means, means, means, is_held_out=False)
        noise = pd.DataFrame(variances).mean().fillna(0).to_numpy()  # none is removed if unknown
        scores = np.where(has_both[:, None], odd, np.nan)
        if "ert" in performance:
            means = scores
        return cls(wide.index, names, means, without_noise(even, noise), scores, is_held_out=True)

    @property
    def is_scored(self) -> Bools:
        return ~np.isnan(self.scores[:, 0])


def without_noise(scores: Floats, variances: Floats) -> Floats:
    """Estimate the true scores (problems, optimizers), given each optimizer's variance of noise.

    The best of many means of a few runs is mostly the luckiest. But similar optimizers do well on
    the same problems, so true differences form patterns in the table, and luck does not. This keeps
    the patterns that stand out, by the optimal shrinkage of singular values (Gavish and Donoho,
    2017, equation 7). Each optimizer keeps its mean, and one without noise keeps its scores.
    """
    estimates, is_noisy = scores.copy(), variances > 0
    if not is_noisy.any():
        return estimates
    centre = scores[:, is_noisy].mean(axis=0)
    short, long = sorted((len(scores), len(centre)))
    scale, ratio = np.sqrt(variances[is_noisy] * long), short / long
    left, values, right = np.linalg.svd((scores[:, is_noisy] - centre) / scale, full_matrices=False)
    kept = values > 1 + np.sqrt(ratio)  # the largest value that pure noise reaches
    squares = values[kept] ** 2
    shrunk = np.sqrt(np.maximum((squares - ratio - 1) ** 2 - 4 * ratio, 0) / squares)
    estimates[:, is_noisy] = centre + scale * (left[:, kept] * shrunk @ right[kept])
    return estimates
