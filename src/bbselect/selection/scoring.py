"""Score a selector's choices against the single (SBS) and the virtual best solver (VBS)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bbselect.arrays import Bools, Floats
from bbselect.selection.gap import achieved, charged, gap_closed, resampled_gap_closed


def single_best(aocc: Floats) -> int:
    """Return the column of `aocc` (problems, optimizers) with the best mean. NaN is skipped."""
    return int(np.ma.masked_invalid(aocc).mean(axis=0).argmax())


@dataclass(frozen=True)
class Score:
    """The AOCC that a selector, the SBS and the VBS reach on each test problem.

    Attributes:
        selector: Has the shape (problems,), or (training sets, problems) for a selector that was
            trained several times.
        sbs: Has the shape (problems,).
        vbs: Has the shape (problems,), and is NaN where an optimizer has no result.
    """

    selector: Floats
    sbs: Floats
    vbs: Floats

    @classmethod
    def of(cls, aocc: pd.DataFrame, choices: ArrayLike, sbs: str) -> Self:
        """Score the names in `choices`. `aocc` has a row per problem and a column per optimizer."""
        return cls(achieved(aocc, choices), aocc[sbs].to_numpy(), aocc.to_numpy().max(axis=1))

    def on(self, mask: Bools) -> Self:
        """Keep the marked problems."""
        return replace(
            self, selector=self.selector[..., mask], sbs=self.sbs[mask], vbs=self.vbs[mask]
        )

    def charged(self, final_score: Floats, share: float) -> Self:
        """Take the selector's sample, which uses this share of the budget, out of its runs."""
        return replace(self, selector=charged(self.selector, final_score, share))

    def gap_closed(self) -> float:
        """Return the share of the gap that the selector closes, or NaN if there is no gap."""
        if not len(self.sbs):
            return np.nan
        return float(gap_closed(self.selector.mean(), self.sbs.mean(), self.vbs.mean()))

    def lead(self, groups: np.ndarray, over: Floats | None = None) -> tuple[float, float, float]:
        """Return the selector's lead as a share of the gap, and the ends of its 95% interval.

        Args:
            groups: Labels each problem. Problems with the same label are resampled together.
            over: The AOCC to compare with. The default is the SBS's, which gives the gap closed.
        """
        gains = np.atleast_2d(self.selector - (self.sbs if over is None else over))
        return resampled_gap_closed(gains, self.vbs - self.sbs, groups=groups)
