"""Run an optimizer for `minimize`. The driver's compiled loop calls back for each batch."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bbselect.advice.auto_run import START, StartedAuto, load_step, started
from bbselect.advice.evaluator import Evaluator
from bbselect.advice.notices import ProgressLines
from bbselect.advice.space import Space
from bbselect.arrays import Floats
from bbselect.fingerprints import fingerprint
from bbselect.optimizers.auto.optimizer import Auto
from bbselect.optimizers.protocol import CompiledOptimizer, RunOver
from bbselect.problems.box import Box
from bbselect.problems.protocol import ProblemLike
from bbselect.running.driver import run


@dataclass
class Search(ProblemLike):
    """The user's function as the driver sees it: losses in the searched box.

    Attributes:
        solver: The optimizer's name in the history. `auto` gives that of its current search.
        replayed: Values that a journal already has for this run, by their point's bytes.
    """

    space: Space
    evaluator: Evaluator
    x0: Floats | None
    solver: str
    replayed: dict[bytes, list[float]]
    _auto: StartedAuto | None = None

    @property
    def box(self) -> Box:
        return self.space.searched

    @property
    def key(self) -> str:
        return fingerprint(self.box.lower, self.box.upper)

    @property
    def has_hard_bounds(self) -> bool:
        return True

    def run(
        self, optimizer: CompiledOptimizer, budget: int, seed: int, points: Floats, values: Floats
    ) -> None:
        """Search until the evaluator says that the run is over, given some earlier evaluations."""
        space, history, dimension = self.space, self.evaluator.history, self.box.dimension
        if not dimension:
            self.evaluator.evaluate(space.lower[None], START)
            return
        start, losses = self.x0, history.sign * values
        if start is None and not isinstance(optimizer, Auto) and np.isfinite(losses).any():
            start = None if getattr(optimizer, "population", None) else points[np.nanargmin(losses)]
        if start is not None:
            searched = np.clip(space.to_searched(start), self.box.lower, self.box.upper)
            optimizer = replace(optimizer, x0=searched)
        standard = optimizer.for_box(self.box)
        if isinstance(standard, Auto):
            standard = optimizer = self._auto = started(standard, dimension, budget, seed)
        load_step(standard, standard.start(np.zeros(1, np.uint64), dimension, budget))
        if self._auto:
            self._auto.absorb(space.to_standard(points), losses)
        self.evaluator.progress = ProgressLines(history, self.evaluator.budget)
        with suppress(RunOver):
            run(self, optimizer, budget, [seed])

    def __call__(self, X: Any) -> list[float]:
        points, evaluator = self.space.from_searched(X), self.evaluator
        solver = self._auto.solver if self._auto else self.solver
        if solver == START and self.x0 is not None:
            points = self.x0[None]  # the way to the standard box and back may have rounded it
        values = (self._replay if self.replayed else evaluator.evaluate)(points, solver)
        if evaluator.is_over:
            raise RunOver
        return values if evaluator.history.sign > 0 else [-value for value in values]

    def _replay(self, points: Floats, solver: str) -> list[float]:
        """Look the batch up, and evaluate the points that the interrupted run did not finish."""
        values, missing = [math.nan] * len(points), []
        for row, point in enumerate(points):
            if known := self.replayed.get(key := point.tobytes()):
                values[row] = known.pop()
                if not known:
                    del self.replayed[key]
            else:
                missing.append(row)
        if missing:
            self._absorb_unreplayed()
            new = self.evaluator.evaluate(points[missing], solver)
            for row, value in zip(missing, new, strict=False):
                values[row] = value
        return values

    def _absorb_unreplayed(self) -> None:
        """Another processor may round differently, so that the run leaves the journal's path."""
        if self._auto and self.replayed:
            points = np.array([np.frombuffer(key) for key in self.replayed])
            values = np.array([known[0] for known in self.replayed.values()])
            self._auto.absorb(self.space.to_standard(points), self.evaluator.history.sign * values)
            self._auto.charge(sum(map(len, self.replayed.values())))
        self.replayed = {}
