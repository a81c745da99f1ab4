"""A run of `auto` that Python advances batch by batch, with values that arrive one at a time."""

from typing import Any

import numpy as np

from bbselect.advice.auto_run import load_step, started
from bbselect.arrays import Floats
from bbselect.optimizers.auto.optimizer import Auto
from bbselect.problems.box import LOWER, UPPER

_PATIENCE = 3  # rounds of other values after which a batch stops waiting for its own


class SteppedRun:
    """All points are in the standard box, and all values are losses.

    Attributes:
        points: Holds the current batch in its first rows.
    """

    def __init__(
        self, dimension: int, budget: int, seed: int, width: int, x0: Floats | None
    ) -> None:
        self.width = width
        self.auto = started(Auto(width=width, x0=x0), dimension, budget, seed)
        self.points = np.zeros((self.auto.largest_batch(dimension, budget), dimension))
        self._losses = np.zeros(len(self.points))
        self._counts, self._allowed = np.zeros(1, np.int64), np.full(1, budget, np.int64)
        self._random = np.random.default_rng(seed)
        self._size = self._handed_out = self._filled = self._overtaken = 0
        self._step: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_step": None}

    @property
    def solver(self) -> str:
        return self.auto.solver

    @property
    def is_batch_over(self) -> bool:
        """Whether the batch has all its values, or those that it lacks seem to be lost."""
        is_lost = self._handed_out == self._size and self._overtaken >= _PATIENCE * self.width
        return self._filled == self._size or is_lost

    def next_batch(self) -> None:
        """Tell the batch, in which a missing value counts as a failure, and ask for the next."""
        state = self.auto.state
        self._step = self._step or load_step(self.auto, state)
        self._size = self._step(state, self._counts, self._allowed, self.points, self._losses)
        self._losses[: self._size] = np.inf
        self._handed_out = self._filled = self._overtaken = 0
        np.nan_to_num(self.points[: self._size], copy=False)

    def hand_out(self, most: int) -> range:
        """Return rows of the batch that have not been given out yet."""
        rows = range(self._handed_out, min(self._handed_out + most, self._size))
        self._handed_out = rows.stop
        return rows

    def surplus(self, count: int) -> Floats:
        """Return points for when the whole batch is out: random steps from the best point.

        Their lengths range from that of the search's own steps to half the box.
        """
        archive, random = self.auto.state.archive, self._random
        if not count:
            return self.points[:0]
        shape = count, self.points.shape[1]
        anywhere = random.uniform(LOWER, UPPER, shape)
        if archive.summary["best_value"].item() == np.inf:
            return anywhere
        shortest = np.clip(np.nan_to_num(archive.summary["radius"].item()), 1e-9, 1.0)
        radii = shortest * (UPPER / shortest) ** random.random((count, 1))
        near = archive.best + radii * random.normal(size=shape)
        return np.where(np.abs(near) <= UPPER, near, anywhere)

    def fill(self, row: int, loss: float) -> None:
        self._losses[row] = loss
        self._filled += 1

    def take_in(self, point: Floats, loss: float, was_asked: bool) -> None:
        """Use an evaluation that is not of the current batch."""
        self.auto.absorb(point[None], np.array([loss]))
        if was_asked:
            self.auto.charge(1)
            self._overtaken += 1
