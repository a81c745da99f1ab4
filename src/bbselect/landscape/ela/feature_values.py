"""Feature values as they are filled in, with the reason for each that is undefined."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

CONSTANT_Y = "y is constant"
OUT_OF_RANGE = "it is beyond the range of floating point"


class FeatureValues:
    """One row per sample, one column per feature. Every entry is finite, or NaN with a reason."""

    def __init__(self, samples: int, names: Sequence[str]) -> None:
        self.values = np.full((samples, len(names)), np.nan)
        self.reasons: dict[str, list[str]] = {}
        self._columns = {name: column for column, name in enumerate(names)}
        self._open = np.ones(self.values.shape, dtype=np.bool_)

    def rule_out(self, names: Iterable[str], reason: str, where: ArrayLike = True) -> None:
        """Mark these features as undefined in the given rows. A row keeps its first reason."""
        if not np.any(where):
            return
        for name in names:
            still_open = self._open[:, self._columns[name]]
            if np.logical_and(still_open, where).any():
                self.reasons.setdefault(name, []).append(reason)
                still_open &= np.logical_not(where)

    def put(self, name: str, values: ArrayLike, otherwise: str = OUT_OF_RANGE) -> None:
        """Fill the rows that are not ruled out. `otherwise` explains a value that is not finite."""
        finite = np.isfinite(values)
        if not finite.all():
            self.rule_out([name], otherwise, where=~finite)
        column = self._columns[name]
        np.copyto(self.values[:, column], values, where=self._open[:, column])
